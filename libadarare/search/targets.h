// The comparisons that the solver is working on in one seed, and how each fared in the last run.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "libadarare/search/goals.h"
#include "libadarare/support/random.h"

namespace adarare::search {

using TargetId = uint16_t;

// A comparison is recognised in another run by its site and how many came before it there.
struct Target {
  Comparison before;  // in the seed's own run
  uint32_t occurrence = 0;
  binary::BytesRecord bytes{};  // if its site compares bytes
  // A look-up is tried only where its operand can be found in the input as it is.
  bool is_look_up = false;
  uint8_t leads_left = 3;         // how many more of the bytes that sway it are worth following
  std::optional<Comparison> now;  // nothing if the last run did not get there
  binary::BytesRecord bytes_now{};

  bool has_moved() const { return now && (now->left != before.left || now->right != before.right); }
};

class Targets {
 public:
  Targets(Tracer& tracer, Goals& goals);

  // Starts over, from a run that was armed with the goals' quotas.
  void choose(Random& random);

  // Makes a target of what Tracer::for_each() gives.
  static Target describe(const Comparison& comparison, uint32_t occurrence,
                         const binary::BytesRecord* bytes);

  // Nothing when there is no room. References to targets stay valid.
  std::optional<TargetId> add(const Target& target);

  size_t size() const { return targets_.size(); }
  Target& operator[](size_t id) { return targets_[id]; }
  const ComparisonSite& site_of(const Target& target) const {
    return tracer_.sites()[target.before.site];
  }

  // Whether the last run gave it an outcome that the seed's own did not.
  bool has_turned(const Target& target) const;

  // Whether it is still worth finding out which bytes sway it.
  bool is_sought(const Target& target) const {
    return !target.is_look_up && target.leads_left > 0 && goals_.is_open(target.before.site);
  }

  // The sum of the promise of the sites, as it was when they were chosen.
  double promise() const { return promise_; }

  void arm(const Target& target);
  // Sets each target's `now` from the run, and tells the goals of it.
  void read();

 private:
  static constexpr TargetId kNone = 0xffff;

  struct Slot {
    uint32_t choice = 0;     // the last choose() that met the site
    TargetId first = kNone;  // of its targets, which next_at_site_ links
  };

  // A uniform sample of the look-ups of one kind.
  struct Reservoir {
    std::vector<Target> kept;
    size_t offered = 0;

    void offer(const Target& target, Random& random);
  };

  void consider_open(const Target& candidate, Random& random);

  Tracer& tracer_;
  Goals& goals_;
  std::vector<Target> targets_;
  std::vector<TargetId> next_at_site_;
  std::vector<Slot> slots_;  // by site
  Reservoir integer_look_ups_;
  Reservoir bytes_look_ups_;
  uint32_t choices_ = 0;
  double promise_ = 0;
};

}  // namespace adarare::search
