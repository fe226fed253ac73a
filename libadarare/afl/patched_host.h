// An afl-fuzz built with afl-patches/, which reports exactly and lets its own stages be steered.
#pragma once

#include <optional>

#include "libadarare/afl/host.h"

namespace adarare::afl {

class PatchedHost final : public Host {
 public:
  PatchedHost(const adarare_host& afl, bool custom_mutators_only, Meter& meter, ExecutionSink& sink)
      : afl_(afl), custom_mutators_only_(custom_mutators_only), meter_(meter), sink_(sink) {}

  std::string_view name() const override { return "patched"; }
  bool havoc_is_steered() const override { return !custom_mutators_only_; }

  void before_run(Bytes input, bool fed) override;
  void queued(coverage::SeedId seed) override;
  void pick_factors_changed() override { afl_.reweigh_queue(afl_.context); }

  adarare_totals totals() override;
  double unapplied_pick_factor(const control::Knobs& knobs) override;

  void after_run(const adarare_run& run);
  // The ADARARE_SEED_* flags of the seed whose turn is starting.
  void set_selected_flags(uint32_t flags) { selected_flags_ = flags; }

 private:
  adarare_host afl_;
  bool custom_mutators_only_;
  Meter& meter_;
  ExecutionSink& sink_;
  adarare_run last_run_{};                // of the target itself
  std::optional<uint64_t> seed_content_;  // the hash of the input, during the dry run
  bool runs_fed_input_ = false;
  uint32_t selected_flags_ = 0;
};

double pick_factor(const control::Knobs& knobs, uint32_t seed_flags);

}  // namespace adarare::afl
