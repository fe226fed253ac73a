#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "libadarare/binary/comparison_sites.h"

namespace adarare::exec {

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

  // In the order of execution. The program can write anything here, so check each record's site
  // and sizes before use.
  std::span<const binary::IntegerRecord> integers() const;
  std::span<const binary::BytesRecord> bytes() const;

  // Leaves the sites armed as they are.
  void clear_log();

 private:
  std::string variable_;
  binary::ComparisonLog* log_ = nullptr;
  std::span<uint8_t> armed_;
};

}  // namespace adarare::exec
