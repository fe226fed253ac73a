// Tells one sanitizer's report from another without symbols, which take too long for a fuzzer's
// loop. This only decides what is worth saving: triage groups the saved inputs into bugs.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::sanitize {

struct Fault {
  std::string build;   // that failed
  std::string name;    // such as "heap-buffer-overflow", in letters and dashes only
  uint64_t site = 0;   // a hash of the innermost frames
  uint64_t stack = 0;  // of the name and a few more frames

  // The sanitizer refused an allocation that the program itself is free to survive.
  bool is_refused_allocation() const {
    return name == "allocation-size-too-big" || name == "out-of-memory";
  }
};

// From the last report in a run's output. Without one the name is "crash".
Fault read_fault(std::string_view build, std::string_view output);

// The faults that have been saved. One site gets only so many, however often and from wherever it
// is reached.
class KnownFaults {
 public:
  static constexpr size_t kMostAtOneSite = 16;

  bool is_new(const Fault& fault) const;
  void add(Fault fault) { faults_.push_back(std::move(fault)); }
  const std::vector<Fault>& all() const { return faults_; }

 private:
  std::vector<Fault> faults_;
};

}  // namespace adarare::sanitize
