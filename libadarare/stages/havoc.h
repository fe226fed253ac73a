// Havoc on the seeds that the frontier picks, with the operators that the tuner picks. A harness's
// own mutator gets half of the bursts: it knows the format, but only havoc tests what breaks that.
#pragma once

#include <memory>
#include <vector>

#include "libadarare/exec/harness_mutator.h"
#include "libadarare/stages/focus.h"
#include "libadarare/stages/stage.h"
#include "libadarare/stages/tuner.h"

namespace adarare::stages {

class HavocStage final : public Stage {
 public:
  // `havoc` and `tuner` must outlive it. `harness` may be null.
  HavocStage(const Workshop& shop, mutate::Havoc& havoc, Tuner& tuner, bool knows_text,
             bool focuses, std::shared_ptr<exec::HarnessMutator> harness)
      : shop_(shop),
        havoc_(havoc),
        tuner_(tuner),
        knows_text_(knows_text),
        focuses_(focuses),
        harness_(std::move(harness)) {}

  void start_burst(const Offer& offer) override;
  Input next(const Offer& offer) override;
  Input next_beside(const Offer& offer, size_t waiting, double seconds) override;
  bool observe(const Execution& run, feedback::Signals& signals) override;
  void earn(double worth) override {
    if (!uses_harness_) tuner_.earn(choice_, worth);
  }
  std::string_view method() const override;
  void calibrated(SeedId seed, const Execution& run, double cost) override;

  void admit(SeedId /*seed*/) override { focus_.resize(shop_.seeds.size()); }
  void save(Sections& sections) const override;
  bool restore(const Sections& sections) override;

 private:
  std::span<uint8_t> ask_harness(const Offer& offer);

  Workshop shop_;
  mutate::Havoc& havoc_;
  Tuner& tuner_;
  bool knows_text_;
  bool focuses_;
  std::shared_ptr<exec::HarnessMutator> harness_;
  std::vector<Focus> focus_;  // by seed

  // Of the burst.
  std::optional<schedule::Aim::Pick> aimed_;
  schedule::Frontier::Pick pick_;
  Tuner::Choice choice_;
  bool uses_harness_ = false;
  mutate::Mutant parent_;
  mutate::Mutant input_;  // when only a part is mutated, or the harness mutates
};

}  // namespace adarare::stages
