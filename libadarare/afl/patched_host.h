// An afl-fuzz built with afl-patches/, which reports exactly and lets its own stages be steered.
#pragma once

#include <span>
#include <vector>

#include "afl-patches/adarare_hooks.h"
#include "libadarare/afl/host.h"
#include "libadarare/afl/invocation.h"
#include "libadarare/feedback/comparison_progress.h"

namespace adarare::afl {

class PatchedHost final : public Host {
 public:
  PatchedHost(const adarare_host& afl, const Invocation& invocation, engine::Engine& engine)
      : Host(invocation.folder, engine), afl_(afl), invocation_(invocation) {}

  std::string_view name() const override { return "patched"; }
  Totals totals() override;
  void reweigh_queue() override { afl_.reweigh_queue(afl_.context); }

  bool havoc_is_steered() const override { return !invocation_.custom_mutators_only; }
  bool counts_batches() const override { return afl_.version >= 2; }
  void before_run(Bytes bytes, const exec::Input& input) override;
  Execution last_find() override;
  double unapplied_pick_factor() override;

  // These follow the callbacks of adarare_hooks.h.
  void after_run(const adarare_run& report);
  double weight(const adarare_seed& seed);
  void start_turn(const adarare_seed& seed);
  void comparisons(std::span<const adarare_comparison> sites);

 private:
  double pick_factor(uint32_t seed_flags) const;

  adarare_host afl_;
  const Invocation& invocation_;
  exec::Input announced_;
  Execution last_run_;  // of the target itself
  uint32_t selected_flags_ = 0;
  std::vector<bool> weighed_;  // by seed, since the last turn began
  feedback::ComparisonProgress progress_;
};

}  // namespace adarare::afl
