#include <malloc.h>

#include <algorithm>
#include <string>
#include <vector>

#include "libadarare/mutate/field_learner.h"
#include "libadarare/mutate/havoc.h"
#include "libadarare/mutate/word.h"
#include "tests/harness/catch.h"
#include "tests/mutate/bytes.h"

namespace adarare::mutate {
namespace {

using namespace std::string_literals;
using Fields = std::vector<SizeField>;
using Bytes = std::vector<uint8_t>;

std::string after_edit(const std::string& input, const Fields& fields, size_t offset,
                       size_t old_length, const std::string& added) {
  Mutant mutant;
  mutant.reset(bytes_of(input), 1000);
  mutant.track(fields);
  std::copy(added.begin(), added.end(), mutant.replace(offset, old_length, added.size()));
  mutant.write_fields();
  return text_of(mutant.bytes());
}

TEST_CASE("nested sizes follow an edit, unless it cuts or overflows them") {
  const std::string input = "<\0\5\2xy\0z>"s;
  const Fields fields = {{1, 2, true, 3, 8}, {3, 1, false, 4, 6}};
  CHECK(after_edit(input, fields, 0, 0, "++") == "++<\0\5\2xy\0z>"s);
  CHECK(after_edit(input, fields, 4, 0, "+") == "<\0\6\3+xy\0z>"s);
  CHECK(after_edit(input, fields, 6, 0, "+") == "<\0\6\3xy+\0z>"s);
  CHECK(after_edit(input, fields, 9, 0, "+") == input + "+");
  CHECK(after_edit(input, fields, 5, 2, "") == "<\0\3\1xz>"s);
  CHECK(after_edit(input, fields, 3, 2, "") == "<\0\3y\0z>"s);
  CHECK(after_edit(input, fields, 2, 3, "\5") == "<\0\5y\0z>"s);
  CHECK(after_edit(input, fields, 5, 0, std::string(256, '+')).substr(0, 4) == "<\1\5\2");
  CHECK(after_edit("<\0\5\7xy\0z>"s, fields, 5, 0, "+") == "<\0\6\7x+y\0z>"s);
}

TEST_CASE("bytes inserted between two tables join the first and move the second") {
  const Fields fields = {{0, 1, false, 3, 5}, {1, 1, false, 0, 5}, {2, 1, false, 5, 7}};
  CHECK(after_edit("\2\5\2xxyy", fields, 5, 0, "+") == "\3\6\2xx+yy");
}

// A simulated format. Its parser reaches some edges for each part that it finds in its place.
struct Format {
  static constexpr size_t kParts = 4;
  static constexpr size_t kEdgesPerPart = 10;

  size_t width;
  bool big_endian;
  Bytes seed = {'F', 'M', 'T', '!'};
  Fields fields;

  static uint8_t tag(size_t part) { return 'A' + part; }
  static void reach(Bytes& trace, size_t part) {
    std::fill_n(&trace[1 + part * kEdgesPerPart], kEdgesPerPart, 1);
  }
  static Bytes first_edge() {
    Bytes trace(1 + kParts * kEdgesPerPart);
    trace[0] = 1;
    return trace;
  }
  void add_field(uint32_t position, uint32_t start, uint32_t end) {
    store_word(&seed[position], width, big_endian, end - start);
    fields.push_back({position, static_cast<uint8_t>(width), big_endian, start, end});
  }
  void add_payload(Random& random) {
    for (size_t left = 20 + random.below(300); left > 0; --left) seed.push_back(random.next());
  }
};

// Each chunk is a tag, a size and that many bytes.
struct Chunked : Format {
  Chunked(size_t width, bool big_endian, Random& random) : Format{width, big_endian} {
    for (size_t part = 0; part < kParts; ++part) {
      seed.insert(seed.end(), 4 + width, tag(part));
      const uint32_t start = seed.size();
      add_payload(random);
      add_field(start - width, start, seed.size());
    }
  }
  Bytes run(std::span<const uint8_t> input) const {
    Bytes trace = first_edge();
    for (size_t part = 0, at = 4; part < kParts && at + 4 + width <= input.size(); ++part) {
      if (std::count(&input[at], &input[at + 4], tag(part)) != 4) break;
      at += 4 + width + load_word(&input[at + 4], width, big_endian);
      if (at <= input.size()) reach(trace, part);
    }
    return trace;
  }
};

// A table of offsets, each of which points at a tag.
struct Indexed : Format {
  Indexed(size_t width, bool big_endian, Random& random) : Format{width, big_endian} {
    seed.resize(4 + kParts * width);
    for (size_t part = 0; part < kParts; ++part) {
      add_field(4 + part * width, 0, seed.size());
      seed.push_back(tag(part));
      add_payload(random);
    }
  }
  Bytes run(std::span<const uint8_t> input) const {
    Bytes trace = first_edge();
    for (size_t part = 0; part < kParts; ++part) {
      const size_t at = load_word(&input[4 + part * width], width, big_endian);
      if (at < input.size() && input[at] == tag(part)) reach(trace, part);
    }
    return trace;
  }
};

template <typename Run>
Fields learn(const Bytes& seed, Run run) {
  FieldLearner learner;
  learner.start(seed, 1);
  for (size_t runs = 0; !learner.done(); ++runs) {
    const auto input = learner.next();
    if (runs == 0) CHECK(std::ranges::equal(input, seed));
    if (runs == FieldLearner::kMaxRuns) FAIL("too many runs");
    learner.observe(run(input));
  }
  Fields found(learner.fields().begin(), learner.fields().end());
  std::ranges::sort(found, {}, &SizeField::position);
  return found;
}

TEMPLATE_TEST_CASE("the learner finds the fields of a format", "", Chunked, Indexed) {
  Random random(GENERATE(1, 2, 3));
  const size_t width = GENERATE(2, 4);
  const bool big_endian = GENERATE(false, true);
  const TestType format(width, big_endian, random);
  const Fields found = learn(format.seed, [&](auto input) { return format.run(input); });
  CAPTURE(width, big_endian, found.size());
  CHECK(found == format.fields);
}

TEST_CASE("the learner finds nothing in noise, or where runs crash") {
  Random random(1);
  Bytes noise(500);
  for (uint8_t& byte : noise) byte = random.chance(0.5) ? random.next() : 0;
  const auto edge_for_each_intact_pair = [&](auto input) {
    Bytes trace(noise.size() + 1);
    for (size_t i = 0; i < noise.size(); ++i)
      trace[i] = trace[i + 1] |= input[i] == noise[i] ? 0 : 1;
    for (uint8_t& count : trace) count ^= 1;
    return trace;
  };
  CHECK(learn(noise, edge_for_each_intact_pair).empty());
  CHECK(learn(noise, [](auto) { return Bytes(50, 1); }).empty());
  CHECK(learn(noise, [](auto) { return Bytes(); }).empty());

  const Chunked format(4, true, random);
  CHECK(learn(format.seed, [&](auto input) {
          return input.size() == format.seed.size() ? format.run(input) : Bytes();
        }).empty());
}

TEST_CASE("the learner declines a large seed, and its heap does not grow") {
  FieldLearner learner;
  const Bytes large(FieldLearner::kMaxSeedSize + 1, 1);
  const Bytes trace(100000, 1);
  learner.start(large, 1);
  CHECK(learner.done());

  const size_t before = mallinfo2().uordblks + mallinfo2().hblkhd;
  learner.start(std::span(large).subspan(1), 1);
  size_t runs = 0;
  for (; !learner.done(); ++runs) {
    learner.next();
    learner.observe(std::span(trace).first(runs == 0 ? trace.size() : 1));
  }
  const size_t after = mallinfo2().uordblks + mallinfo2().hblkhd;
  CHECK(after == before);
  CHECK((runs > 100 && runs <= FieldLearner::kMaxRuns));
}

TEST_CASE(
    "resized mutants mostly still parse if their recipe has the fields, and rarely otherwise") {
  Random random(1);
  const Chunked format(4, true, random);
  Havoc havoc({}, 1);
  const auto share_that_parse = [&](std::span<const SizeField> fields) {
    double resized = 0;
    double parsed = 0;
    while (resized < 1000) {
      const auto mutant = havoc.follow({Group::kBlocks, 2, 0, fields}, format.seed, {}, 9999);
      if (mutant.size() == format.seed.size()) continue;
      ++resized;
      parsed += format.run(mutant).back();
    }
    return parsed / resized;
  };
  CHECK(share_that_parse(format.fields) > 0.7);
  CHECK(share_that_parse({}) < 0.2);
}

}  // namespace
}  // namespace adarare::mutate
