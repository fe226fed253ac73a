// Runs each seed once, whoever found it, so that the other stages see its edges and comparisons.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "libadarare/stages/stage.h"

namespace adarare::stages {

// A large corpus is spread between mutations, the latest arrivals first.
class Calibration final : public corpus::Component {
 public:
  static constexpr SectionId kSection = {"calibration", 1};

  explicit Calibration(corpus::Seeds& seeds) : seeds_(seeds) {}

  // A find of our own never waits, because the stage that made it is rewarded for it only then.
  bool is_due() {
    while (!waiting_.empty() && !is_wanted(waiting_.back())) waiting_.pop_back();
    return !waiting_.empty() &&
           (credit_seconds_ > 0 || seeds_[waiting_.back()].origin.maker != exec::kAfl);
  }

  // Only when it is due.
  Input next(size_t max_size) {
    input_.reset(seeds_.read(waiting_.back()), max_size);
    return {input_.bytes(), {.maker = exec::kCalibration, .seed = waiting_.back()}};
  }

  // A run that failed gets a second chance: it may only have been dropped, or have timed out by bad
  // luck. After that the seed is left to afl-fuzz.
  void observe(SeedId seed, bool ended_well) {
    done_[seed] = ended_well || std::exchange(last_failure_, seed) == seed;
  }

  // Of every execution.
  void spend(exec::Maker maker, double seconds) {
    credit_seconds_ = std::min(credit_seconds_ + kShareOfTime * seconds, kMostCreditSeconds);
    if (maker == exec::kCalibration) credit_seconds_ -= seconds;
  }

  void admit(SeedId seed) override {
    done_.resize(seeds_.size());
    if (!done_[seed]) waiting_.push_back(seed);
  }
  void save(Sections& sections) const override { sections.put(kSection, done_); }
  bool restore(const Sections& sections) override {
    std::vector<bool> done;
    const bool found = sections.get(kSection, done);
    done_ = std::move(done);
    return found;
  }

 private:
  static constexpr double kShareOfTime = 0.25;
  // Enough for a few hundred seeds of a fast target at once, and too short to be felt.
  static constexpr double kMostCreditSeconds = 0.02;

  bool is_wanted(SeedId seed) const { return !done_[seed] && seeds_[seed].is_usable(); }

  corpus::Seeds& seeds_;
  std::vector<bool> done_;  // by seed
  std::vector<SeedId> waiting_;
  std::optional<SeedId> last_failure_;
  double credit_seconds_ = kMostCreditSeconds;
  mutate::Mutant input_;
};

}  // namespace adarare::stages
