// A stage is one way of making inputs. Havoc (havoc.h) and the solver (solving.h) take turns in
// bursts, for the shares of time that the arm in force gives them. Calibration (calibration.h) runs
// each seed once in between, and all stages learn of the seed from that run. As the edges dry up
// they are joined by the stages for a plateau: pursuit.h, checksums.h, resizing.h and
// engine/restart.h.
//
// To add a stage: derive from Stage, give it a name in exec::kMakerNames and a share in
// schedule::Strategy, and list it in engine::Search.
#pragma once

#include <string_view>

#include "libadarare/corpus/component.h"
#include "libadarare/feedback/feedback.h"
#include "libadarare/mutate/havoc.h"
#include "libadarare/schedule/aim.h"
#include "libadarare/schedule/frontier.h"
#include "libadarare/stages/tuner.h"

namespace adarare::stages {

using exec::Execution;
using exec::Input;
using exec::SeedId;

// What the executor offers for one input, and what the arm asks.
struct Offer {
  SeedId seed = 0;  // whose turn it is in afl-fuzz
  exec::Bytes donor;
  size_t max_size = 0;
  mutate::HavocKnobs knobs{};
  schedule::Strategy strategy;
};

// What all stages work with.
struct Workshop {
  corpus::Seeds& seeds;
  schedule::Frontier& frontier;
  Random& random;
  mutate::Havoc& havoc;
  Tuner& tuner;
  bool knows_text = true;
  schedule::Aim* aim = nullptr;  // if there are lines to aim at
};

// Only admit() and calibrated() may allocate.
class Stage : public corpus::Component {
 public:
  // The part of its share of time that it has a use for, from 0 to 1.
  virtual double demand() const { return 1; }
  // Its least share of time beside havoc's 1, for the sake of the aim and whatever the arm says.
  virtual double urgency() const { return 0; }

  virtual void start_burst(const Offer& offer) = 0;
  // Never empty.
  virtual Input next(const Offer& offer) = 0;
  // For a batch: one more input that does not depend on how the `waiting` before it run. Empty if
  // there is none, or if they may take more than `seconds` between them.
  virtual Input next_beside(const Offer& offer, size_t waiting, double seconds) = 0;
  // The run of each input, in order. Returns whether the burst may go on.
  virtual bool observe(const Execution& run, feedback::Signals& signals) = 0;
  // An input of the last burst was a find, worth up to 1.
  virtual void earn(double /*worth*/) {}
  // How the last burst's inputs were made, for the name of a find.
  virtual std::string_view method() const = 0;

  // Before and after a seed's calibration run. The second comes only if the run ended well. `cost`
  // rises with the seed's size and time.
  virtual void prepare_calibration(Input& /*input*/) {}
  virtual void calibrated(SeedId /*seed*/, const Execution& /*run*/, double /*cost*/) {}
};

}  // namespace adarare::stages
