#include "tests/parsers/harness/parsers.h"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <stdexcept>

#include "libadarare/audit/batch_tally.h"
#include "libadarare/audit/files.h"
#include "libadarare/audit/log_reader.h"
#include "libadarare/audit/log_writer.h"
#include "libadarare/audit/replay.h"
#include "libadarare/binary/comparison_sites.h"
#include "libadarare/binary/target_tokens.h"
#include "libadarare/mutate/dictionary_file.h"
#include "libadarare/sanitize/tally.h"
#include "libadarare/schedule/reachability.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/scratch_folder.h"
#include "tests/binary/small_map.h"
#include "tests/harness/windows.h"
#include "tools/ensemble/share/heartbeat.h"
#include "tools/harness/options_file.h"
#include "tools/results/triage/crash_report.h"

namespace adarare::testing {
namespace {

using namespace std::string_literals;
using Seeds = std::vector<std::string>;

// The name of a file in memory that holds `contents` until the next call.
std::string as_file(std::string_view contents) {
  static FileDescriptor file;
  file = FileDescriptor(memfd_create("input", MFD_CLOEXEC));
  if (!write_all(file, contents)) throw std::runtime_error("cannot write to memory");
  return fmt::format("/proc/self/fd/{}", file.get());
}

std::string released(const char* name) {
  return read_file(std::filesystem::path(SOURCE_FOLDER) / "tests/audit/released/1" / name, 1 << 20);
}

void go_on_from(const control::State& state, const config::Settings& settings) {
  control::Controller controller(control::Parameters(settings), state);
  audit::log_line({.decision = controller.close_window(window_with_bits(3), 0.5)});
}

void read_profile(std::string_view input) {
  config::Settings settings(config::Scope::kController);
  for (const auto& [name, value, place] : config::parse_profile(input, "profile")) {
    if (!settings.entries().contains(name)) continue;
    settings.set(name, value, config::Source::kProfile, place);
  }
  go_on_from({}, settings);
}

Seeds profile_seeds() {
  return {"# Why.\r\nexport AFL_ADARARE_ALPHA=\"1.5\" # more\r\nAFL_BANDIT='on'\r\n",
          "\xef\xbb\xbf AFL_ADARARE_POLICY=random_profile\nAFL_BANDIT_WINDOW_MS=50\n",
          "\xff\xfe"
          "A\0=\0"
          "1\0\n\0"s};
}

void read_dictionary(std::string_view input) {
  mutate::Dictionary tokens;
  mutate::load_dictionary(as_file(input) + "@1", tokens);
  mutate::line_that_hangs_old_afl(input, 1);
}

Seeds dictionary_seeds() {
  return {"# Why.\n\"bare\"\r\n label@1 = \"\\x00\\\\\\\"\"\nfar@9=\"\t\xc3\xa9\"\n"};
}

void read_options(std::string_view input) { harness::parse_options(input, "bin/t.options"); }

Seeds options_seeds() {
  return {
      "# Why.\n[libfuzzer]\r\n dict = a.dict\nmax_len: random(1, 9)\ntimeout=2 ; s\n"
      "[asan]\nsuppressions = 'a b'\n[env]\nname = value\n"};
}

void read_checkpoint(std::string_view input) {
  const uint64_t hash = hash_bytes(input);
  const std::string sealed =
      std::string(input).append(reinterpret_cast<const char*>(&hash), sizeof hash);
  const auto saved = audit::read_checkpoint(as_file(sealed)).controller;
  if (saved) go_on_from(saved->state, settings_with({}));
}

Seeds checkpoint_seeds() {
  const ScratchFolder folder;
  const std::filesystem::path migrated = folder.path() / audit::kCheckpointFile;
  const std::string first = released(audit::kCheckpointFile);
  audit::write_checkpoint(migrated, audit::read_checkpoint(as_file(first)));
  Seeds seeds = {first, read_file(migrated, 1 << 20)};
  for (std::string& sealed : seeds) sealed.resize(sealed.size() - sizeof(uint64_t));
  return seeds;
}

void read_log(std::string_view input) {
  audit::LogReader log(as_file(input));
  audit::Replay replay({audit::Epoch()});
  for (audit::Row row; log.next(row);) {
    replay.step(row);
    audit::log_line(row);
  }
}

Seeds log_seeds() {
  const std::string log = released(audit::kLogFile);
  return {log.substr(0, log.find("\n3,") + 1)};
}

void read_snapshot(std::string_view input) {
  audit::Replay(audit::read_snapshot(as_file(input))).enter_remaining_epochs();
}

Seeds snapshot_seeds() {
  return {R"({"format": 1, "epochs": [{"epoch": 1, "first_window": 1, "model": "fresh",
      "version": "0.1.0", "host": "stock", "settings": {
      "AFL_ADARARE_ALPHA": {"value": 0.8, "source": "environment"},
      "AFL_ADARARE_POLICY": {"value": "random_profile", "source": "profile"}}}]})"};
}

// The reader takes a folder, so the file cannot be one in memory.
void read_batch_tally(std::string_view input) {
  const ScratchFolder folder;
  replace_file(folder.path() / audit::kBatchTallyFile, input);
  audit::read_batch_tally(folder.path());
}

Seeds batch_tally_seeds() {
  return {R"({"format": 1, "executions": 9000, "unknown_to_afl": 8000, "state": "on"})"};
}

void read_sanitizer_tally(std::string_view input) {
  const ScratchFolder folder;
  replace_file(folder.path() / audit::kSanitizerTallyFile, input);
  sanitize::read_tally(folder.path());
}

Seeds sanitizer_tally_seeds() {
  return {
      R"({"format": 1, "builds": ["twin"], "warning": "", "runs": 9, "seconds": 0.5, "target": 7,
              "faults": [{"build": "twin", "name": "SEGV", "site": 1, "stack": 2}]})"};
}

void read_program_map(std::string_view input) {
  // The search's tables are as large as the map claims to be, which would only slow the fuzzer.
  constexpr uint32_t kLargestSearched = 1 << 16;
  const binary::ProgramMap map(binary::sealed(std::string(input)), "target");
  for (const binary::Edge& edge : map.edges()) {
    map.predecessors(edge.id);
    map.successors(edge.id);
    map.context(map.function_of(edge));
  }
  if (map.map_size() > kLargestSearched) return;
  schedule::Reachability scores(map);
  for (binary::EdgeId id = 0; id < map.map_size(); id += 3) scores.cover(id);
  scores.refresh();
}

Seeds program_map_seeds() { return {binary::kMapBody}; }

void read_sections(std::string_view input) {
  if (input.starts_with(binary::kComparisonMagic)) {
    binary::parse_comparison_table(input, "target");
  } else {
    binary::parse_target_tokens(input, "target");
  }
}

Seeds section_seeds() {
  return {"ADTK\1\0\0\0\2\0\0\0\3GIF\2\0\n"s,
          "ADCM\1\0\0\0\1\2\3\4\5\6\7\0\0\0\17\0\2\0\0\0\1\4\3\3\2\2\2\0\0\0\7\0\0\1"s};
}

void read_sanitizer_output(std::string_view input) {
  sanitize::read_fault("twin", input);
  for (const int wait_status : {0, 1 << 8, SIGABRT}) triage::read_crash(input, wait_status);
}

Seeds sanitizer_output_seeds() {
  return {
      "==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x602 at pc 0x55aa\n"
      "    #0 0x55aa  (/a b+0x1f) (BuildId: 0e)\n    #1 0x55bb  (<unknown module>)\n\n"
      "SUMMARY: AddressSanitizer: heap-use-after-free (/a b+0x1f)\n",
      "a.c:3:9: runtime error: division by zero\n    #0 0x1  (/a+0x1)\n"
      "SUMMARY: UndefinedBehaviorSanitizer: undefined-behavior a.c:3:9 in\n",
      "terminate called after throwing an instance of 'std::bad_alloc'\n"
      "==1==ERROR: AdaRare: deadly signal\n"};
}

// The header's size and checksum are mended first.
void read_pack(std::string_view input) {
  std::string bytes(input);
  if (std::array<uint64_t, 4> header{}; bytes.size() >= sizeof header) {
    std::memcpy(header.data(), bytes.data(), sizeof header);
    header[1] = bytes.size();
    header[3] = hash_bytes(input.substr(sizeof header, header[2]));
    std::memcpy(bytes.data(), header.data(), sizeof header);
  }
  const share::Pack pack(as_file(bytes));
  share::PackWriter merged;
  for (const share::Group& group : pack.groups()) {
    for (const share::Item& item : group.items) merged.add(group.source, item, pack.contents(item));
  }
  merged.bytes();
}

Seeds pack_seeds() {
  share::PackWriter pack;
  pack.add({"sub/a", "n1", 7, 1000}, {.hash = hash_bytes("x"), .features = {8, 90}}, "x");
  pack.add({"b", "n2", 9, 2000}, {.kind = share::Kind::kCrash, .hash = hash_bytes("yz")}, "yz");
  return {pack.bytes()};
}

void read_heartbeat(std::string_view input) {
  share::heartbeat_text(share::parse_heartbeat(input));
}

Seeds heartbeat_seeds() {
  return {share::heartbeat_text({.node = "n1", .harnesses = {{"a", "/a", {"@@"}}}})};
}

constexpr std::array<Parser, 13> kParsers = {{
    {"profile", read_profile, profile_seeds},
    {"dictionary", read_dictionary, dictionary_seeds},
    {"options", read_options, options_seeds},
    {"checkpoint", read_checkpoint, checkpoint_seeds},
    {"log", read_log, log_seeds},
    {"snapshot", read_snapshot, snapshot_seeds},
    {"batch-tally", read_batch_tally, batch_tally_seeds},
    {"sanitizer-tally", read_sanitizer_tally, sanitizer_tally_seeds},
    {"program-map", read_program_map, program_map_seeds},
    {"sections", read_sections, section_seeds},
    {"sanitizer-output", read_sanitizer_output, sanitizer_output_seeds},
    {"pack", read_pack, pack_seeds},
    {"heartbeat", read_heartbeat, heartbeat_seeds},
}};

}  // namespace

bool Parser::accepts(std::span<const uint8_t> input) const {
  // A copy of just that size lets ASan see a read past its end.
  const std::vector<char> copy(input.begin(), input.end());
  try {
    read({copy.data(), copy.size()});
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::span<const Parser> parsers() { return kParsers; }

}  // namespace adarare::testing
