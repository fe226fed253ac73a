// Havoc on the seeds that the frontier picks, with the operators that the tuner picks. A harness's
// own mutator gets half of the bursts: it knows the format, but only havoc tests what breaks that.
#pragma once

#include <memory>
#include <vector>

#include "libadarare/exec/harness_mutator.h"
#include "libadarare/stages/parent.h"

namespace adarare::stages {

class HavocStage final : public Stage {
 public:
  // `harness` may be null.
  HavocStage(const Workshop& shop, bool focuses, std::shared_ptr<exec::HarnessMutator> harness)
      : shop_(shop), focuses_(focuses), harness_(std::move(harness)) {}

  void start_burst(const Offer& offer) override;
  Input next(const Offer& offer) override;
  Input next_beside(const Offer& offer, size_t waiting, double seconds) override;
  bool observe(const Execution& run, feedback::Signals& signals) override;
  void earn(double worth) override {
    if (!uses_harness_) shop_.tuner.earn(parent_.choice(), worth);
  }
  std::string_view method() const override;
  void calibrated(SeedId seed, const Execution& run, double cost) override;

  void admit(SeedId /*seed*/) override { focus_.resize(shop_.seeds.size()); }
  void save(Sections& sections) const override;
  bool restore(const Sections& sections) override;

 private:
  std::span<uint8_t> ask_harness(const Offer& offer);

  Workshop shop_;
  bool focuses_;
  std::shared_ptr<exec::HarnessMutator> harness_;
  std::vector<Focus> focus_;  // by seed

  // Of the burst.
  std::optional<schedule::Aim::Pick> aimed_;
  schedule::Frontier::Pick pick_;
  bool uses_harness_ = false;
  Parent parent_{shop_};
  mutate::Mutant harness_input_;
};

}  // namespace adarare::stages
