// A rule rates the engines, and Scheduler runs the one with the highest draw. docs/schedulers.md
// states each rule.
#pragma once

#include <memory>

#include "tools/ensemble/scheduling/scheduler.h"
#include "tools/ensemble/scheduling/track_record.h"

namespace adarare::scheduling {

// An available engine, at the moment of a request.
struct Candidate {
  size_t engine;
  const TrackRecord& history;
  const Context& context;
  size_t running;
  int64_t now_ms;
  size_t decision;  // counts from 1: the turns of all engines, finished or running, and this one
};

class Rule {
 public:
  virtual ~Rule() = default;

  // Whether every engine has a turn before the draws count.
  virtual bool warms_up() const { return true; }
  virtual Score rate(const Candidate& candidate, Random& random) const = 0;
  // `history` is that of the turn's engine, and already includes the turn.
  virtual void learn(const Turn& turn, const TrackRecord& history) = 0;
  // For rules with periods of their own: the length of a turn that starts now.
  virtual std::optional<int64_t> turn_length(int64_t /*now_ms*/) const { return std::nullopt; }
};

std::unique_ptr<Rule> make_carol(const Options& options);
std::unique_ptr<Rule> make_phase(const Options& options);
std::unique_ptr<Rule> make_bandfuzz(const Options& options);
std::unique_ptr<Rule> make_autofz(const Options& options);
std::unique_ptr<Rule> make_legion(const Options& options);
std::unique_ptr<Rule> make_yield(const Options& options);
std::unique_ptr<Rule> make_lead(const Options& options);

}  // namespace adarare::scheduling
