// An ensemble's output folder, running or finished. docs/ensemble.md describes the format.
//
// Its times are milliseconds of campaign time, which starts at 0 and stands still between runs.
//
// This header has the manifest, the lock and the instances' folders. decisions.h, inputs.h and
// edges.h each read and spell the rows of one table, which the loop writes with table_writer.h.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/support/files.h"

namespace adarare::store {

constexpr int kFormat = 1;

constexpr const char* kManifestFile = ".carol_config.json";
constexpr const char* kDecisionsFile = ".carol_decisions.csv";
constexpr const char* kInputsFile = ".carol_inputs.csv";
constexpr const char* kEdgesFile = ".carol_edges.csv";
constexpr const char* kClockFile = ".carol_clock";
constexpr const char* kLockFile = ".carol_lock";
constexpr const char* kInstancesFolder = "instances";

// When one run began, and all that its scheduler was told.
struct Run {
  int64_t start_ms = 0;
  int64_t start_unix_ms = 0;
  uint64_t first_dispatch = 0;
  std::string scheduler;
  std::string ablation;
  double ridge = 0;      // 0 for the scheduler's own
  uint64_t engines = 0;  // how many the campaign had by then
  uint64_t workers = 0;
  int64_t turn_ms = 0;
  int64_t budget_ms = 0;

  bool operator==(const Run&) const = default;
};

// How the campaign was last started. Paths are absolute.
struct Manifest {
  int format = kFormat;
  std::string version;               // of AdaRare
  std::vector<std::string> command;  // from "adarare" on
  std::string directory;             // where the command was given
  std::string target;
  std::vector<std::string> arguments;  // the target's; @@ stands for the input's file
  std::string measured_target;         // the build whose edges are counted
  std::string scheduler;
  std::string reward;
  std::vector<std::string> engines;  // of every run so far, in the order of the log's columns
  uint64_t workers = 0;
  int64_t turn_ms = 0;
  uint64_t seed = 0;
  int64_t created_unix_ms = 0;
  std::vector<Run> runs;  // the first start, and each resume
  // time_up, idle, interrupted or no_engines. Empty while it runs, and after a kill or an error.
  std::string ending;

  bool operator==(const Manifest&) const = default;
};

bool is_ensemble(const std::filesystem::path& out);

// Throws Error if the manifest is absent, damaged or of a later format.
Manifest read_manifest(const std::filesystem::path& out);

// Waits for the disk. Bytes that are not UTF-8 are stored as U+FFFD.
void write_manifest(const std::filesystem::path& out, const Manifest& manifest);

// The latest campaign time that anyone was shown. It is 0 if the file is absent or damaged, and the
// tables may hold a later time.
int64_t read_clock(const std::filesystem::path& out);
void write_clock(const std::filesystem::path& out, int64_t time_ms);

// The ensemble that is running in the folder; 0 if it is in another PID namespace. That ensemble
// must not call this itself, because closing the file would drop its lock.
std::optional<pid_t> running_process(const std::filesystem::path& out);

// Claims the folder until the file is closed or the process ends. Throws Error if it is taken.
FileDescriptor lock(const std::filesystem::path& out);

// instances/ENGINE-NUMBER. What it holds is up to the engine.
struct InstanceFolder {
  std::string engine;
  uint64_t number = 0;  // from 1, unique across engines and runs
  std::filesystem::path path;
};

std::string instance_name(const std::string& engine, uint64_t number);

// The oldest first.
std::vector<InstanceFolder> list_instances(const std::filesystem::path& out);

}  // namespace adarare::store
