// The `darwin` engine: our havoc as afl-fuzz's only stage, with operators that DARWIN chooses.
#pragma once

#include <utility>

#include "libadarare/afl/steering.h"
#include "libadarare/mutate/darwin.h"
#include "libadarare/mutate/havoc.h"

namespace adarare::afl {

class DarwinStage final : public Steering {
 public:
  DarwinStage(mutate::Dictionary tokens, Random seeds)
      : havoc_(std::move(tokens), seeds.next()), darwin_(havoc_.usable_operators(), seeds.next()) {}

  // As many as AFL++'s havoc stage makes of an average seed.
  uint32_t fuzz_count(Bytes /*seed*/) override { return 256; }

  std::span<uint8_t> fuzz(Bytes seed, Bytes donor, size_t max_size) override {
    return mutant_ = havoc_.mutate_with(darwin_.next(), seed, donor, max_size);
  }

  bool post_process(Bytes input) override {
    runs_own_mutant_ = input.data() == mutant_.data();
    return true;
  }

  void before_import(Bytes /*input*/) override { runs_own_mutant_ = false; }

  void queue_new_entry(const char* /*file*/) override {
    if (runs_own_mutant_) darwin_.reward();
  }

 private:
  mutate::Havoc havoc_;
  mutate::Darwin darwin_;
  std::span<uint8_t> mutant_;
  bool runs_own_mutant_ = false;
};

}  // namespace adarare::afl
