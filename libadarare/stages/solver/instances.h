// The comparisons that the solver is working on in one seed, and how each fared in the last run.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "libadarare/stages/solver/open_comparisons.h"
#include "libadarare/support/random.h"

namespace adarare::solver {

inline uint64_t magnitude(int64_t value) {
  return value < 0 ? -static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

// The least that left - right must change by for a test of integers to go the other way.
inline int64_t change_to_turn(const ComparisonSite& site, const Comparison& seen) {
  int64_t wanted = seen.holds ? 1 : 0;
  if (site.kind == ComparisonKind::kLess) --wanted;
  return as_signed(wanted - (seen.left - seen.right), site.width);
}

// Falls as a test of integers comes closer to going the other way. Equality is approached bit by
// bit, since a step that overshoots could not be taken back by flipping lower bits.
inline uint64_t distance_to_turn(const ComparisonSite& site, const Comparison& seen) {
  const bool wants_equality = site.kind == ComparisonKind::kEqual && !seen.holds;
  return wants_equality ? seen.left ^ seen.right : magnitude(change_to_turn(site, seen));
}

using InstanceId = uint16_t;

// A comparison is recognised in another run by its site and how many came before it there.
struct ComparisonInstance {
  Comparison before;  // in the seed's own run
  uint32_t occurrence = 0;
  binary::BytesRecord bytes{};  // if its site compares bytes
  // A look-up is tried only where its operand can be found in the input as it is.
  bool is_look_up = false;
  bool is_abandoned = false;      // to turn it in this seed makes the program crash or hang
  uint8_t leads_left = 3;         // how many more of the bytes that taint it are worth following
  std::optional<Comparison> now;  // nothing if the last run did not get there
  binary::BytesRecord bytes_now{};

  bool has_moved() const { return now && (now->left != before.left || now->right != before.right); }
};

class ComparisonInstances {
 public:
  ComparisonInstances(Tracer& tracer, OpenComparisons& open);

  // Starts over, from a run that was armed with the quotas of the open comparisons.
  // `only` is null, or as for Solver::start().
  void choose(Random& random, const std::vector<bool>* only);

  // Makes an instance of what Tracer::for_each() gives.
  static ComparisonInstance describe(const Comparison& comparison, uint32_t occurrence,
                                     const binary::BytesRecord* bytes);

  // Nothing when there is no room. References to instances stay valid.
  std::optional<InstanceId> add(const ComparisonInstance& instance);

  size_t size() const { return instances_.size(); }
  ComparisonInstance& operator[](size_t id) { return instances_[id]; }
  const ComparisonSite& site_of(const ComparisonInstance& instance) const {
    return tracer_.sites()[instance.before.site];
  }

  // Whether the last run gave it an outcome that the seed's own did not.
  bool has_turned(const ComparisonInstance& instance) const;

  // Whether it is still worth finding out which bytes taint it.
  bool is_sought(const ComparisonInstance& instance) const {
    return !instance.is_look_up && instance.leads_left > 0 && open_.is_open(instance.before.site);
  }

  // The sum of the promise of the sites, as it was when they were chosen.
  double promise() const { return promise_; }

  void arm(const ComparisonInstance& instance);
  // Sets each instance's `now` from the run. Returns how many outcomes it was the first to show.
  uint32_t read(bool ended_well);

 private:
  static constexpr InstanceId kNone = 0xffff;

  struct Slot {
    uint32_t choice = 0;       // the last choose() that met the site
    InstanceId first = kNone;  // of its instances, which next_at_site_ links
  };

  // A uniform sample of the look-ups of one kind.
  struct Reservoir {
    std::vector<ComparisonInstance> kept;
    size_t offered = 0;

    void offer(const ComparisonInstance& instance, Random& random);
  };

  void consider_open(const ComparisonInstance& candidate, bool is_wanted, Random& random);

  Tracer& tracer_;
  OpenComparisons& open_;
  std::vector<ComparisonInstance> instances_;
  std::vector<InstanceId> next_at_site_;
  std::vector<Slot> slots_;  // by site
  Reservoir integer_look_ups_;
  Reservoir bytes_look_ups_;
  uint32_t choices_ = 0;
  double promise_ = 0;
};

}  // namespace adarare::solver
