// Turns the report of one run into a Failure: where the real fault is, and which bug it belongs to.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "tools/results/triage/crash_report.h"
#include "tools/results/triage/frames.h"
#include "tools/results/triage/severity.h"
#include "tools/results/triage/sources.h"
#include "tools/results/triage/symbols.h"

namespace adarare::triage {

// All text is printable(), but for the line ends in `report`.
struct Failure {
  std::string id;  // The same for every failure of one bug.
  std::string fault;
  std::string reporter;
  std::string message;
  Access access;
  // In the target's own code. The first of `stack` is the bug's place; it is empty if the run left
  // no stack.
  Stack stack, allocated, freed;
  std::string report;              // With symbols.
  std::vector<SourceLine> source;  // Around the place.
  Severity severity;

  bool is_hang() const { return fault == kTimeout; }
  std::string title() const;  // "SIGSEGV in parse at a.c:12"
};

// Twelve hexadecimal digits.
std::string id_from(std::string_view description);

// Where in a project a target belongs. Both are empty outside one.
struct Home {
  std::string harness;
  std::filesystem::path start;  // The folder in which the project was started.
};

// Threads may share one.
class Diagnoser {
 public:
  // Failures are one bug if their faults agree, and so do `frames` frames from their place outward.
  Diagnoser(size_t frames, Home home) : frames_(frames), home_(std::move(home)) {}

  Failure diagnose(const Crash& crash);
  void rest();

 private:
  std::string owner_of(const Stack& stack, size_t place) const;
  size_t count_reporting_frames(const Crash& crash, const Stack& stack);
  std::string identify(const Crash& crash, const Stack& stack, size_t reporting);
  std::string report_with_symbols(const Crash& crash);

  size_t frames_;
  Home home_;
  std::mutex mutex_;
  Symbolizer symbolizer_;
  Sources sources_;
};

}  // namespace adarare::triage
