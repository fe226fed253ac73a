// The result of a triage, which is kept in the output folder for the report and the next triage.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "libadarare/support/error.h"
#include "libadarare/support/json.h"
#include "tools/results/triage/diagnosis.h"

namespace adarare::triage {

constexpr int kBugsFormat = 1;
constexpr const char* kBugsFile = ".adarare_bugs.json";
constexpr const char* kBugsFolder = "bugs";

enum class State : uint8_t { kOpen, kBack, kChanged, kFixed };
constexpr std::array<std::string_view, 4> kStateNames = {"open", "back", "changed", "fixed"};

// What the triage that has just run could tell of a bug. It is not stored.
enum class Evidence : uint8_t {
  kNone,      // No input shows it: it is closed, or its inputs or its harness are gone.
  kBlind,     // Its inputs ran, but without the sanitizer that it needs.
  kOnlySlow,  // A hang that ends when it is given longer.
  kShown,
};

// What became of the inputs that a bug was known by.
struct Tally {
  uint64_t same = 0;
  uint64_t fixed = 0;
  uint64_t hang = 0;
  uint64_t elsewhere = 0;

  uint64_t total() const { return same + fixed + hang + elsewhere; }
};

// Paths are as the user spelt them to `adarare triage`, and all text is printable().
struct Bug {
  // The failure's first id, which the bug keeps even if its line is edited.
  std::string id;
  Failure failure;  // As last seen.
  State state = State::kOpen;
  Tally tally;
  std::vector<std::string> became;       // The bugs that some of its inputs give now.
  std::vector<std::string> earlier_ids;  // Its names under other sanitizers or another --frames.
  std::vector<std::string> notes;
  std::string doubt;  // Why the state may be out of date, if it may.

  // In a project, those that reach it, by name. A closed bug keeps those that last did.
  std::vector<std::string> harnesses;
  std::string harness;  // The one of them that the minimised input and the report are of.
  std::string build;    // That showed it.
  Evidence evidence = Evidence::kNone;
  bool only_instrumented = false;
  bool needs_checks = false;  // It shows only with the checks that are off by default.
  std::string view;           // The sanitizers and the --frames under which it was told apart.
  uint64_t program_hash = 0;  // When it was last seen.

  int64_t first_seen_unix_ms = 0;
  std::optional<uint64_t> first_seen_run_time_ms;
  std::string reproducer;  // The smallest saved input.
  uint64_t reproducer_size = 0;
  std::string minimized;  // Empty if it could not be written, like `markdown`.
  uint64_t minimized_size = 0;
  bool is_minimal = false;
  std::string markdown;
  std::string command;
  std::vector<std::string> inputs;  // Every saved input of this bug, the earliest first.
  std::set<uint64_t> input_hashes;  // trial_key() of all that ever gave it, whatever their names.

  bool still_fails() const { return state == State::kOpen || state == State::kBack; }
  bool has_regressed() const {
    return state == State::kOpen ? tally.hang > 0 : state != State::kFixed;
  }
  std::string_view state_name() const { return kStateNames[static_cast<size_t>(state)]; }
};

struct NotReproduced {
  std::string input;
  std::string reason;
};

struct Findings {
  uint64_t crashes = 0;      // The saved files that were replayed.
  uint64_t saved_hangs = 0;  // Likewise.
  uint64_t slow = 0;         // Those of the saved hangs that finished in time.
  uint64_t frames = 1;       // That bugs were told apart by.
  Tally tally;               // Of the saved crashes that an earlier triage knew.
  std::vector<Bug> bugs;     // The earliest first, hangs and closed ones among them.
  std::vector<NotReproduced> not_reproduced;
};

Json failure_json(const Failure& failure);
std::string findings_json(const Findings& findings);

struct NewerFindings : Error {
  using Error::Error;
};

// Runs nothing. Nothing if the folder was never triaged; Error if the file is damaged or newer.
// What the first release did not store is left empty, and its bugs are open.
std::optional<Findings> read_findings(const std::filesystem::path& out);

}  // namespace adarare::triage
