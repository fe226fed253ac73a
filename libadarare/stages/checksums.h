// Havoc whose mutants get their checksums repaired. A burst first runs its seed, to find the tests
// that pass because a value stands in the input. When a mutant fails one of those, the value that
// the program has computed is written over the stored one, and the mutant runs again.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "libadarare/exec/input_ring.h"
#include "libadarare/exec/tracer.h"
#include "libadarare/stages/parent.h"

namespace adarare::stages {

class ChecksumStage final : public Stage {
 public:
  // The tracer must outlive it.
  ChecksumStage(const Workshop& shop, exec::Tracer& tracer);

  double demand() const override;
  void start_burst(const Offer& offer) override;
  Input next(const Offer& offer) override;
  Input next_beside(const Offer& offer, size_t waiting, double seconds) override;
  bool observe(const Execution& run, feedback::Signals& signals) override;
  std::string_view method() const override { return "checksums"; }

 private:
  // No fewer than a batch holds. The two counters below wrap around at this.
  static constexpr size_t kMostWaiting = 256;

  void find_checks();
  bool repair(const Execution& run);

  Workshop shop_;
  exec::Tracer& tracer_;
  std::vector<exec::Quota> candidates_;  // by site
  double repaired_share_ = 0;            // of recent inputs

  exec::Origin origin_ = {exec::kChecksums};
  Parent parent_{shop_};
  bool has_traced_ = false;
  uint32_t bursts_left_ = 0;  // for this seed
  schedule::Effort effort_;
  std::vector<exec::SiteId> checks_;

  // Each input has the number of its repairs so far: as its label while it waits to be run, and in
  // the array while it waits to be observed.
  exec::InputRing repaired_;
  std::array<uint8_t, kMostWaiting> repairs_{};
  uint8_t made_ = 0;
  uint8_t observed_ = 0;
  mutate::Mutant input_;
};

}  // namespace adarare::stages
