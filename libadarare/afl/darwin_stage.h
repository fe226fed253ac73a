// The `darwin` engine: our havoc as afl-fuzz's only stage, with operators that DARWIN chooses.
#pragma once

#include <utility>

#include "libadarare/afl/attribution.h"
#include "libadarare/afl/steering.h"
#include "libadarare/mutate/darwin.h"
#include "libadarare/mutate/havoc.h"

namespace adarare::afl {

class DarwinStage final : public Steering {
 public:
  DarwinStage(mutate::Dictionary tokens, Random seeds, const Attribution& attribution)
      : havoc_(std::move(tokens), seeds.next()),
        darwin_(havoc_.usable_operators(), seeds.next()),
        attribution_(attribution) {}

  // As many as AFL++'s havoc stage makes of an average seed.
  uint32_t fuzz_count(Bytes /*seed*/) override { return 256; }

  exec::Input fuzz(Bytes seed, Bytes donor, size_t max_size) override {
    return {havoc_.mutate_with(darwin_.next(), seed, donor, max_size), {.maker = exec::kHavoc}};
  }

  void queue_new_entry(const char* /*file*/) override {
    if (attribution_.origin().maker == exec::kHavoc) darwin_.reward();
  }

 private:
  mutate::Havoc havoc_;
  mutate::Darwin darwin_;
  const Attribution& attribution_;
};

}  // namespace adarare::afl
