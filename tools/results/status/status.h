// How a campaign is doing now. docs/status-and-report.md gives the meaning of every figure.
//
// afl_instance.cpp, ensemble.cpp, project.cpp and share.cpp read the kinds of folder into one
// Status, warnings.cpp judges it, and show.cpp prints it. The report starts from the same Status.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/support/json.h"
#include "tools/results/campaign/campaign.h"
#include "tools/results/campaign/state.h"

namespace adarare::status {

// Of an instance or of the whole campaign. What the folder does not tell is left empty.
struct Figures {
  double run_time_sec = 0;
  std::optional<uint64_t> execs;
  std::optional<double> execs_per_sec;  // Lately while it runs, and overall once it has stopped.
  std::optional<uint64_t> edges;
  std::optional<uint64_t> corpus;
  uint64_t crashes = 0;
  uint64_t hangs = 0;
  std::optional<double> since_find_sec;  // Until now, or until it stopped.
};

// In a project, it is a harness, and in a share folder a node.
struct InstanceStatus {
  std::string name;
  std::optional<campaign::State> state;  // An ensemble's instances have none of their own.
  Figures figures;
  std::optional<uint64_t> pid;
  std::optional<double> stability;      // From 0 to 1.
  std::optional<double> timeout_share;  // Of the time, from 0 to 1.
  double fruitless_sec = 0;             // A lower bound on since_find_sec, known more often.
  double silent_sec = 0;                // Since it last wrote anything, if it is running.
  std::optional<std::string> arm;       // The controller's, if it is running.

  std::optional<std::string> batches;                  // "on", or why they are off.
  std::optional<std::string> tally_problem;            // Why the figures may lack the batches.
  std::optional<std::vector<std::string>> sanitizers;  // The sanitized builds in use.
  std::optional<std::string> sanitizer_warning;        // What they leave unchecked.

  // In an ensemble.
  std::optional<std::string> engine;
  std::optional<uint64_t> turns;
  std::optional<uint64_t> new_edges;

  std::optional<std::string> problem;  // Why a project gave the harness up.

  // Of a node's latest run.
  std::optional<std::string> host;
  std::optional<std::string> ending;  // If it left in good order.
};

// As the last triage left them.
struct BugCount {
  uint64_t open = 0;
  uint64_t closed = 0;
  uint64_t triaged_inputs = 0;
};

struct Warning {
  std::string kind;
  std::optional<std::string> instance;  // Empty if it is about the whole campaign.
  std::string message;
  std::string cure;
};

struct Status {
  campaign::Kind kind = campaign::Kind::kAfl;
  std::string folder;
  campaign::State state = campaign::State::kStopped;
  std::optional<std::string> failure;  // The error that stopped a dead ensemble.
  bool disk_is_full = false;           // Now, where the folder is.
  Figures total;
  std::vector<InstanceStatus> instances;
  bool is_share = false;
  std::vector<InstanceStatus> harnesses;  // Of a shared project.
  std::vector<Warning> warnings;
  std::optional<BugCount> bugs;  // Of a project or a share folder that has been triaged.

  const char* kind_name() const { return is_share ? "share" : campaign::kind_name(kind); }
};

// Its names are printable.
Status read_status(const campaign::Campaign& campaign);

std::string as_text(const Status& status);
Json as_json(const Status& status);

// The parts of read_status(). The first two leave out the saved crashes and hangs.
InstanceStatus read_afl_instance(const campaign::Instance& instance, int64_t now_unix_ms);
Status read_ensemble(const campaign::Campaign& campaign, int64_t now_unix_ms);
Status read_project(const campaign::Campaign& campaign);
Status read_share(const campaign::Campaign& campaign, int64_t now_unix_ms);
std::optional<BugCount> count_bugs(const std::filesystem::path& out);

std::vector<Warning> find_warnings(const Status& status);

// Of `adarare status`.
struct Options {
  std::filesystem::path folder;
  bool json = false;
  bool watch = false;
  double interval_sec = 2;
};

// With `watch`, goes on until it is interrupted.
void show_status(const Options& options);

}  // namespace adarare::status
