// The standard containers, parts of which are compiled into the C++ library.

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "probe.h"

namespace {

// A type for each case, so that the cases share no code.
template <int N>
struct Pair {
  int* first;
  int* second;
};

CASE void a_vector_grows() {
  std::vector<Pair<0>> pairs;
  while (pairs.size() < 9U * one) pairs.push_back({&a, &b});
  PROBE(pairs[one].first);     // => a
  PROBE(pairs.back().second);  // => b
}

CASE void a_map_rebalances() {
  std::map<int, Pair<1>> pairs;
  for (int i = 0; i < 9 * one; ++i) pairs[i] = {&b, &c};
  pairs.erase(3);
  for (const auto& [key, pair] : pairs) PROBE(pair.second);  // => c
}

CASE void a_list_links() {
  std::list<Pair<2>> pairs{{&a, &c}, {&a, &c}};
  pairs.reverse();
  PROBE(pairs.front().first);  // => a
}

CASE void a_hash_table_rehashes() {
  std::unordered_map<long, Pair<3>> pairs;
  for (int i = 0; i < 40 * one; ++i) pairs[i] = {&c, &a};
  PROBE(pairs.at(7).first);  // => c ...
}

CASE void a_string_moves_to_the_heap() {
  std::string text = "short";
  PROBE(text.c_str());  // => text ...
  text.append(40, 'x');
  const std::string moved = std::move(text);
  PROBE(moved.c_str());
}

CASE void wrappers_hold_pointers() {
  const auto shared = std::make_shared<Pair<4>>(Pair<4>{&a, &b});
  const std::function<int*()> get = [shared] { return shared->second; };
  PROBE(get());  // => b ...
}

}  // namespace

int main() {
  a_vector_grows();
  a_map_rebalances();
  a_list_links();
  a_hash_table_rehashes();
  a_string_moves_to_the_heap();
  wrappers_hold_pointers();
}
