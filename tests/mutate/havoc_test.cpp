#include "libadarare/mutate/havoc.h"

#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "tests/harness/catch.h"
#include "tests/mutate/bytes.h"

namespace adarare::mutate {
namespace {

constexpr HavocKnobs kUsualKnobs{.token_share = 0.2, .stack_factor = 1};

Dictionary keywords() {
  Dictionary tokens;
  tokens.add("SELECT");
  tokens.add("a token that is longer than many inputs");
  return tokens;
}

HavocCounts counts_after(Dictionary tokens, size_t input_size, const HavocKnobs& knobs) {
  Havoc havoc(std::move(tokens), 1);
  const std::string input(input_size, 'x');
  for (int round = 0; round < 100000; ++round) {
    havoc.mutate(bytes_of(input), {}, kMaxInputSize, knobs);
  }
  return havoc.counts();
}

TEST_CASE("a mutant is never empty and never over its limit") {
  Havoc havoc(keywords(), 1);
  Random random(2);
  const std::string text = std::string(30, '9') + "-12 and some words around it, 0 or more";
  for (int round = 0; round < 300000; ++round) {
    const auto input = bytes_of(text).last(random.below(text.size() + 1));
    const auto donor = bytes_of(text).first(random.below(text.size() + 1));
    const size_t limit = random.below(80);
    const size_t size = havoc.mutate(input, donor, limit, kUsualKnobs).size();
    if (size == 0 || size > std::max<size_t>(limit, 1)) FAIL(size << " bytes, limit " << limit);
  }
  CHECK(havoc.counts().inputs == 300000);
}

TEST_CASE("an input over 1 MiB is cut to that size") {
  Havoc havoc(keywords(), 1);
  const std::string huge(3 * kMaxInputSize, '1');
  for (int round = 0; round < 200; ++round) {
    const size_t size = havoc.mutate(bytes_of(huge), bytes_of(huge), SIZE_MAX, kUsualKnobs).size();
    REQUIRE(size <= kMaxInputSize);
    REQUIRE(size > kMaxInputSize / 2);
  }
}

TEST_CASE("the token share is the share of applied steps") {
  const double share = GENERATE(0.0, 0.05, 0.45, 1.0);
  const size_t input_size = GENERATE(1, 300);
  const HavocCounts counts = counts_after(keywords(), input_size, {share, 1});
  CHECK(1.0 * counts.token_steps / counts.steps == Approx(share).margin(0.004));
}

TEST_CASE("without tokens their share goes to the other operators") {
  const HavocCounts counts = counts_after({}, 100, {1, 1});
  CHECK(counts.token_steps == 0);
  CHECK(counts.steps > 4 * counts.inputs);
}

TEST_CASE("the stack factor multiplies the mean number of steps") {
  const size_t input_size = GENERATE(4, 100);
  const double usual = counts_after({}, input_size, {0, 1}).steps;
  for (const double factor : {0.6, 0.95, 1.05, 1.2, 3.0}) {
    CHECK(counts_after({}, input_size, {0, factor}).steps / usual == Approx(factor).epsilon(0.015));
  }
}

TEST_CASE("every input gets a step whatever the stack factor") {
  const double factor = GENERATE(0.0, -1.0, std::nan(""));
  const HavocCounts counts = counts_after({}, 100, {0, factor});
  CHECK(counts.steps == counts.inputs);
}

TEST_CASE("the seed decides the mutants") {
  const auto mutants_from = [](uint64_t seed) {
    Havoc havoc(keywords(), seed);
    std::string all;
    for (int round = 0; round < 100; ++round) {
      all += text_of(havoc.mutate(bytes_of("input 42"), bytes_of("donor"), 100, kUsualKnobs));
    }
    return all;
  };
  CHECK(mutants_from(1) == mutants_from(1));
  CHECK(mutants_from(1) != mutants_from(2));
}

TEST_CASE("most mutants differ from the input and stay near its size, and a few grow far") {
  Havoc havoc({}, 1);
  Random random(2);
  std::string input(200, 0);
  for (char& byte : input) byte = static_cast<char>(random.next());
  std::vector<size_t> sizes(100000);
  size_t unchanged = 0;
  for (size_t& size : sizes) {
    const auto mutant = havoc.mutate(bytes_of(input), {}, kMaxInputSize, kUsualKnobs);
    size = mutant.size();
    if (text_of(mutant) == input) ++unchanged;
  }
  std::sort(sizes.begin(), sizes.end());
  CHECK(unchanged < sizes.size() / 200);
  CHECK(sizes[sizes.size() / 2] == input.size());
  CHECK(sizes[sizes.size() * 99 / 100] < 3 * input.size());
  CHECK(sizes.back() > 4096);
}

TEST_CASE("the heap does not grow while inputs do") {
  Havoc havoc(keywords(), 1);
  const std::string input(kMaxInputSize / 2, '1');
  const auto heap_in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const size_t before = heap_in_use();
  for (size_t size = 1; size < input.size(); size += 1 + size / 64) {
    havoc.mutate(bytes_of(input).first(size), bytes_of(input), kMaxInputSize, kUsualKnobs);
  }
  const size_t after = heap_in_use();
  CHECK(after == before);
}

}  // namespace
}  // namespace adarare::mutate
