// What answers AFL++'s standard custom mutator callbacks. This base class steers nothing.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>

namespace adarare::afl {

using Bytes = std::span<const uint8_t>;

class Steering {
 public:
  virtual ~Steering() = default;

  virtual void queue_new_entry(const char* /*file*/) {}
  virtual void queue_get(const char* /*file*/) {}
  virtual uint32_t fuzz_count(Bytes /*seed*/) { return 0; }
  // An empty result is not run.
  virtual std::span<uint8_t> fuzz(Bytes /*seed*/, Bytes /*donor*/, size_t /*max_size*/) {
    return {};
  }
  // The end of the file name of a find that fuzz() has just made. Valid until the next call.
  virtual const char* describe() { return "op:libadarare.so"; }
  // Before each execution. Returns whether it is to take place.
  virtual bool post_process(Bytes /*input*/) { return true; }

  // In an ensemble: in place of post_process for another fuzzer's find, and after each parking.
  virtual void before_import(Bytes /*input*/) {}
  virtual void was_parked(std::chrono::steady_clock::duration /*time*/) {}
};

}  // namespace adarare::afl
