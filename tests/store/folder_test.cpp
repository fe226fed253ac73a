#include "tools/ensemble/store/folder.h"

#include <algorithm>

#include "libadarare/support/text.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"
#include "tests/harness/store_tables.h"

namespace adarare::store {
namespace {

TurnRecord sample_turn() {
  TurnRecord record{.turn = 7, .worker = 1, .engine = "laf", .start_ms = 10, .end_ms = 130};
  record.outcome = {.reward = 1.0 / 3, .new_edges = 4, .rarity = 0.1 + 0.2};
  record.context.signals[scheduling::kMkZ] = -1e-300;
  record.context.standardised[scheduling::kCtxUnc] = 2.0 / 7;
  record.scores = {{0.5, 0.25, -0.125}, {1, 2, 3}};
  record.running = {kUnavailable, 2};
  record.instance = "laf-2";
  return record;
}

std::string sample_log() {
  return decisions_header({"aflpp", "laf"}) + '\n' + decisions_row(sample_turn()) + '\n';
}

TEST_CASE("the manifest reads back, and one of a later format is refused") {
  const testing::ScratchFolder out;
  CHECK_FALSE(is_ensemble(out.path()));
  Manifest manifest{.command = {"adarare", "a \"b\"\n"},
                    .engines = {"laf"},
                    .seed = ~0ULL,
                    .runs = {{.start_ms = 5, .scheduler = "carol", .ridge = 0.1}}};
  write_manifest(out.path(), manifest);
  CHECK(is_ensemble(out.path()));
  CHECK(read_manifest(out.path()) == manifest);
  CHECK_FALSE(running_process(out.path()));

  out.write(kManifestFile, R"({"format": 2})");
  CHECK_THROWS_WITH(read_manifest(out.path()), ContainsSubstring("Use a later release."));
}

TEST_CASE("a turn reads back exactly, however the log was saved") {
  std::string european = sample_log();
  std::replace(european.begin(), european.end(), ',', ';');
  std::replace(european.begin(), european.end(), '.', ',');
  std::string quoted = "\xEF\xBB\xBF";
  const std::string log = sample_log();
  for (const std::string_view line : split_lines(log)) {
    for (const std::string_view cell : split(line, ',')) quoted += '"' + std::string(cell) + "\",";
    quoted.replace(quoted.size() - 1, 1, "\r\n");
  }
  for (const std::string& saved : {log, european, quoted, log + "8,0,af"}) {
    const testing::ScratchFolder out;
    out.write(kDecisionsFile, saved);
    const std::vector<TurnRecord> turns = read_turns(out.path());
    REQUIRE(turns.size() == 1);
    CHECK(decisions_row(turns[0]) == decisions_row(sample_turn()));
    CHECK(turns[0].context == sample_turn().context);
    CHECK(DecisionReader(out.path()).engines() == std::vector<std::string>{"aflpp", "laf"});
  }
}

TEST_CASE("a damaged row is named, and an absent log is empty") {
  const testing::ScratchFolder out;
  CHECK(read_turns(out.path()).empty());
  CHECK(read_inputs(out.path()).empty());
  out.write(kDecisionsFile, sample_log() + 'x' + decisions_row(sample_turn()) + '\n');
  CHECK_THROWS_WITH(read_turns(out.path()),
                    ContainsSubstring(":3: \"x7\" is no value for turn. Mend that line."));
}

TEST_CASE("the list of inputs survives a cut at any byte of its last row") {
  const InputRecord seed{Kind::kCorpus, 0xab, {}};
  const InputRecord crash{Kind::kCrash, ~0ULL, {"laf", "laf-2", 9, 1500}};
  const std::string start = std::string(kInputsHeader) + '\n' + inputs_row(seed) + '\n';
  const std::string last = inputs_row(crash);
  const testing::ScratchFolder out;
  for (size_t size = 0; size < last.size(); ++size) {
    out.write(kInputsFile, start + last.substr(0, size));
    CHECK(read_inputs(out.path()) == std::vector{seed});
  }
  out.write(kInputsFile, start + last);
  CHECK(read_inputs(out.path()) == std::vector{seed, crash});
  CHECK(input_path("out", seed.kind, seed.hash) == "out/corpus/00000000000000ab");
}

TEST_CASE("instances are listed by age, and an engine's name may hold a dash") {
  const testing::ScratchFolder out;
  for (const char* file : {"my-own-10/log", "laf-9/log", "notes/log", "file-3"}) {
    out.write(std::filesystem::path(kInstancesFolder) / file, "");
  }
  const std::vector<InstanceFolder> instances = list_instances(out.path());
  REQUIRE(instances.size() == 2);
  CHECK(instances[0].engine == "laf");
  CHECK(instances[1].engine == "my-own");
  CHECK(instances[1].number == 10);
}

}  // namespace
}  // namespace adarare::store
