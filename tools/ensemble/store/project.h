// A project's output folder. Each harness has an ensemble's folder within it.
// docs/project.md describes the format. The lock, the clock and the note of a failure are as an
// ensemble's.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace adarare::store {

constexpr const char* kProjectFile = ".adarare_project.json";
constexpr const char* kProjectTurnsFile = ".adarare_turns.csv";
constexpr int kProjectFormat = 1;

struct ProjectHarness {
  std::string name;
  bool in_last_run = false;
  std::string problem;  // Why that run gave it up, if it did.
};

// How the project was last started.
struct ProjectManifest {
  int format = kProjectFormat;
  std::string version;               // of AdaRare
  std::vector<std::string> command;  // from "adarare" on
  std::string directory;             // where the command was given
  std::string scheduler;
  uint64_t workers = 0;
  uint64_t seed = 0;
  int64_t created_unix_ms = 0;
  std::vector<ProjectHarness> harnesses;  // Of every run so far. New ones go at the end.
  std::string ending;                     // As an ensemble's.
};

// One loan of a worker to a harness.
struct ProjectTurn {
  uint64_t harness = 0;  // Its place in the manifest.
  uint64_t worker = 0;
  std::string reason;
  int64_t start_ms = 0;
  int64_t end_ms = 0;
  uint64_t new_edges = 0;
  uint64_t finds = 0;
  uint64_t crashes = 0;
  uint64_t executions = 0;
  uint64_t edges = 0;  // The harness's total.
};

constexpr const char* kProjectTurnsHeader =
    "harness,worker,reason,start_ms,end_ms,new_edges,finds,crashes,executions,edges";

bool is_project(const std::filesystem::path& out);

// Throws Error if the manifest is damaged or of a later format.
ProjectManifest read_project(const std::filesystem::path& out);
void write_project(const std::filesystem::path& out, const ProjectManifest& manifest);

// In the order of finishing. Throws Error for a damaged row, or one that names none of `harnesses`.
std::vector<ProjectTurn> read_project_turns(const std::filesystem::path& out, size_t harnesses);
std::string project_turns_row(const ProjectTurn& turn);

// `name` is the program's path below BIN.
inline std::filesystem::path harness_folder(const std::filesystem::path& out,
                                            const std::string& name) {
  return out / "harnesses" / name;
}

// The names of the harnesses that have a folder, in order.
std::vector<std::string> started_harnesses(const std::filesystem::path& out);

}  // namespace adarare::store
