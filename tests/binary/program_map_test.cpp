#include "libadarare/binary/program_map.h"

#include <algorithm>

#include "libadarare/binary/map_format.h"
#include "libadarare/support/error.h"
#include "libadarare/support/random.h"
#include "tests/binary/small_map.h"
#include "tests/harness/catch.h"

namespace adarare::binary {
namespace {

using namespace std::string_literals;
using Ids = std::vector<EdgeId>;

std::string complaint_about(const std::string& section) {
  try {
    const ProgramMap map(section, "target");
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

bool is_called_damaged(const std::string& section) {
  return complaint_about(section).find("of target is damaged") != std::string::npos;
}

// Follows every index in the map, as its users do.
bool is_consistent(const ProgramMap& map) {
  return std::all_of(map.edges().begin(), map.edges().end(), [&](const Edge& edge) {
    const Ids before = map.predecessors(edge.id);
    const auto leads_here = [&](EdgeId previous) {
      const Ids after = map.successors(previous);
      return std::binary_search(after.begin(), after.end(), edge.id);
    };
    const Function& function = map.functions().at(edge.function);
    return edge.id < map.map_size() && map.find(edge.id) == &edge &&
           map.find(edge.original) != nullptr &&
           map.context(function).empty() != function.is_clone() &&
           std::all_of(before.begin(), before.end(), leads_here);
  });
}

TEST_CASE("a program map of format 1 is read") {
  const ProgramMap map(sealed(kMapBody), "target");
  CHECK(map.policy() == "predictive");
  CHECK(map.map_size() == 208);
  REQUIRE(map.edges().size() == 4);
  for (const EdgeId stranger : {0U, 4U, 8U, 201U, ~0U}) CHECK(map.find(stranger) == nullptr);

  CHECK(map.find(5)->is_entry);
  CHECK_FALSE(map.find(7)->is_entry);
  CHECK(map.find(6)->is_choice);
  CHECK(map.find(6)->memory_calls == 3);
  CHECK(map.function_of(*map.find(6)).edge_count == 2);
  CHECK(map.predecessors(7) == Ids{5, 6});
  CHECK(map.successors(6) == Ids{7, 200});
  CHECK(map.predecessors(8).empty());

  const Edge& copy = *map.find(200);
  CHECK(copy.original == 7);
  CHECK(copy.file == "t.c");
  CHECK(copy.line == 3);
  CHECK(copy.depth == 1);
  CHECK(map.function_of(copy).name == "f");
  CHECK(map.function_of(copy).clone_number == 2);
  const std::vector<CallSite> context = map.context(map.function_of(copy));
  REQUIRE(context.size() == 1);
  CHECK(context[0].caller == "main");
  CHECK(context[0].line == 38);
  CHECK(context[0].priority == 0.5);
}

TEST_CASE("a program map's names outlive the map that it was copied from") {
  std::optional<ProgramMap> first(std::in_place, sealed(kMapBody), "target");
  const ProgramMap second = *first;
  first.reset();
  CHECK(second.functions()[0].name == "main");
}

TEST_CASE("a program without a map has none") {
  CHECK_FALSE(read_program_map("/bin/sh"));
  CHECK_THROWS_AS(read_program_map("/no/such/program"), Error);
}

TEST_CASE("a program map may grow at its end, and the largest of several is read") {
  const std::string empty = sealed("\1\0\0\0\0\0\0\0"s);
  CHECK(ProgramMap(empty, "target").edges().empty());
  CHECK(ProgramMap(empty + sealed(kMapBody + "more") + empty, "target").edges().size() == 4);
}

TEST_CASE("a newer program map asks for an upgrade") {
  CHECK(complaint_about(sealed(kMapBody, 2)).find("Upgrade") != std::string::npos);
}

TEST_CASE("a program map that is cut short or changed is refused") {
  const std::string whole = sealed(kMapBody);
  for (size_t i = 0; i < whole.size(); ++i) {
    std::string changed = whole;
    changed[i] ^= 1;
    CHECK_FALSE(complaint_about(changed).empty());
    CHECK(is_called_damaged(whole.substr(0, i)));
    if (i < kMapBody.size()) CHECK(is_called_damaged(sealed(kMapBody.substr(0, i))));
  }
}

TEST_CASE("any bytes under a valid checksum are refused, or give a consistent program map") {
  constexpr int kTrials = 20000;
  Random random(1);
  int accepted = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::string body = kMapBody;
    for (auto edits = 1 + random.below(3); edits > 0; --edits) {
      const auto byte = static_cast<char>(random.below(random.below(2) == 0 ? 8 : 256));
      body.replace(random.below(body.size()), random.below(2), random.below(6) / 2, byte);
    }
    if (is_called_damaged(sealed(body))) continue;
    ++accepted;
    REQUIRE(is_consistent(ProgramMap(sealed(body), "target")));
  }
  CHECK(accepted > kTrials / 20);
  CHECK(accepted < kTrials / 2);
}

TEST_CASE("only C++ symbols are demangled") {
  CHECK(demangle("_Z5parsePKc") == "parse(char const*)");
  CHECK(demangle("f") == "f");
  CHECK(demangle("_Z5pa") == "_Z5pa");
}

}  // namespace
}  // namespace adarare::binary
