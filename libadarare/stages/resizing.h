// Havoc that keeps size and offset fields true when it resizes a part of a seed. It learns them by
// experiment, as FrameShift does: to raise such a field loses edges, and to insert as many bytes at
// the end of what it measures wins them back.
#pragma once

#include <cstdint>
#include <vector>

#include "libadarare/stages/parent.h"
#include "libadarare/stages/size_fields.h"

namespace adarare::stages {

class ResizingStage final : public Stage {
 public:
  explicit ResizingStage(const Workshop& shop);

  double demand() const override;
  void start_burst(const Offer& offer) override;
  Input next(const Offer& offer) override;
  Input next_beside(const Offer& offer, size_t waiting, double seconds) override;
  bool observe(const Execution& run, feedback::Signals& signals) override;
  std::string_view method() const override { return "resizing"; }

 private:
  enum class Step : uint8_t { kRunSeed, kRaise, kInsert, kMutate, kDone };

  void list_suspects();
  void list_starts();
  size_t count_lost(const Execution& run) const;
  void take_next_suspect();
  std::span<uint8_t> experiment(const Offer& offer);
  std::span<uint8_t> mutate(const Offer& offer);

  Workshop shop_;
  double fruitful_share_ = 1;  // of recent seeds, which had a field

  exec::Origin origin_ = {exec::kResizing};
  Parent parent_{shop_};
  Step step_ = Step::kDone;
  std::vector<exec::EdgeId> edges_;  // of the seed
  std::vector<SizeField> suspects_;  // The last is being tried.
  std::vector<size_t> starts_;       // The same, for that suspect.
  size_t lost_ = 0;                  // by raising it
  std::vector<SizeField> fields_;
  size_t mutants_left_ = 0;
  schedule::Effort effort_;
  mutate::Mutant trial_;
};

}  // namespace adarare::stages
