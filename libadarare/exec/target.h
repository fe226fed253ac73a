// The program that inputs are measured on, and how AFL++'s runtime in it expects to be started.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "libadarare/exec/process_tree.h"

namespace adarare::exec {

struct Runtime {
  bool is_present = false;
  bool is_persistent = false;  // One process runs many inputs.
  bool is_deferred = false;    // The program itself says when to start forking.
};

// Looks for the marks that AFL++'s compilers leave.
Runtime inspect_runtime(const std::filesystem::path& program);

struct Target {
  std::filesystem::path program;
  std::vector<std::string> arguments;  // @@ stands for the input's file
  Runtime runtime;
  int64_t timeout_ms = 1000;
  uint64_t memory_limit_mb = 0;

  bool reads_named_file() const;

  // All but the descriptors, the shared memory, the log and the core.
  Launch launch(const std::filesystem::path& input_file) const;
};

}  // namespace adarare::exec
