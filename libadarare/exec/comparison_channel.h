#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libadarare/binary/comparison_sites.h"
#include "libadarare/exec/shared_segment.h"
#include "runtime/comparisons.h"

namespace adarare::exec {

// A place in the log: how many records of each kind come before it.
struct LogMark {
  uint32_t integers = 0;
  uint32_t bytes = 0;
};

// The memory through which a program reports the operands of its comparisons. Every process of
// that program that is started while this exists shares it.
class ComparisonChannel {
 public:
  // Names the memory in this process's environment. Throws Error if the system has none to give.
  explicit ComparisonChannel(const binary::ComparisonTable& table);
  ~ComparisonChannel();
  ComparisonChannel(const ComparisonChannel&) = delete;
  ComparisonChannel& operator=(const ComparisonChannel&) = delete;

  // For each site, how many more times it is to be recorded. All start at 0.
  std::span<uint8_t> armed() { return armed_; }

  // By site, and all off at first. Empty for a program that has no gauges.
  std::span<Gauge> gauges() { return gauges_; }

  // In the order of execution. The program can write anything here, so check each record's site
  // and sizes before use.
  std::span<const binary::IntegerRecord> integers() const;
  std::span<const binary::BytesRecord> bytes() const;

  // Where the log ends.
  LogMark mark() const { return {log_->integer_count, log_->bytes_count}; }
  // The runs of a batch write one after another. This narrows the log to one of them.
  void show(LogMark from, LogMark to);
  // Leaves the sites armed as they are.
  void clear_log() { show({}, {}); }

 private:
  void publish(std::string variable, size_t value);

  SharedSegment segment_;
  std::optional<SharedSegment> gauge_segment_;
  std::vector<std::string> variables_;
  binary::ComparisonLog* log_ = nullptr;
  std::span<uint8_t> armed_;
  std::span<Gauge> gauges_;
  LogMark first_;
};

}  // namespace adarare::exec
