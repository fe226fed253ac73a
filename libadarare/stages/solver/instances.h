// The comparisons that the solver is working on in one seed, and how each fared in the last run.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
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
  // The bits of a negative real rise as it falls.
  if (site.is_real && as_signed(seen.right, site.width) < 0) wanted = -wanted;
  return as_signed(wanted - (seen.left - seen.right), site.width);
}

// Whether it could test a stored checksum against a computed one.
inline bool may_check_sum(const ComparisonSite& site) {
  return !site.right_is_constant && !site.is_real &&
         (site.kind == ComparisonKind::kMemory ||
          (site.kind == ComparisonKind::kEqual && site.width > 1));
}

// Falls as a test of integers comes closer to going the other way. Equality is approached bit by
// bit, since a step that overshoots could not be taken back by flipping lower bits.
inline uint64_t distance_to_turn(const ComparisonSite& site, const Comparison& seen) {
  const bool wants_equality = site.kind == ComparisonKind::kEqual && !seen.holds;
  return wants_equality ? seen.left ^ seen.right : magnitude(change_to_turn(site, seen));
}

using InstanceId = uint16_t;

// A byte of the input that left - right follows linearly.
struct Term {
  uint32_t offset = 0;
  uint8_t byte = 0;
  int64_t slope = 0;
};

// A comparison is recognised in another run by its site and how many came before it there.
struct ComparisonInstance {
  Comparison before;  // in the seed's own run
  uint32_t occurrence = 0;
  binary::BytesRecord bytes{};  // if its site compares bytes
  // A look-up is tried only where its operand can be found in the input as it is.
  bool is_look_up = false;
  // It is worked on although its site is closed: see ComparisonInstances::is_next_check().
  bool is_next_check = false;
  bool is_abandoned =
      false;               // To turn it in this seed ends badly, or it is a probe that has turned.
  uint8_t leads_left = 3;  // how many more of the bytes that taint it are worth following
  std::optional<Comparison> now;  // nothing if the last run did not get there
  binary::BytesRecord bytes_now{};
  std::optional<Side> digest;  // The side that is a checksum of other bytes, and so no handle.

  bool has_moved(Side side) const { return now && operand(*now, side) != operand(before, side); }
  bool has_moved() const {
    return digest ? has_moved(opposite(*digest))
                  : has_moved(Side::kLeft) || has_moved(Side::kRight);
  }
  bool parses_number() const { return operand(bytes, Side::kRight) == binary::kNumberProbe; }
};

class ComparisonInstances {
 public:
  ComparisonInstances(Tracer& tracer, OpenComparisons& open);

  // Starts over, from a run that was armed with the quotas of the open comparisons.
  // `only` is null, or as for Solver::start().
  void choose(Random& random, const std::vector<bool>* only, bool only_next_checks);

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

  bool is_open(const ComparisonInstance& instance) const {
    return instance.is_next_check || open_.is_open(instance.before.site);
  }

  // Whether it is still worth finding out which bytes taint it.
  bool is_sought(const ComparisonInstance& instance) const {
    return !instance.is_look_up && instance.leads_left > 0 && is_open(instance);
  }

  // Those that are known so far. Returns false if there is no room.
  bool add_term(InstanceId id, const Term& term);
  std::span<Term> terms(InstanceId id) { return std::span(terms_[id].all).first(terms_[id].count); }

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
    // In the run that is being chosen from: the executions, and how many of the first held.
    uint32_t executions = 0;
    uint32_t streak = 0;
    uint32_t longest_streak = 0;  // in any such run
  };

  struct Terms {
    std::array<Term, 16> all;
    size_t count = 0;
  };

  // A uniform sample of the look-ups of one kind.
  struct Reservoir {
    std::vector<ComparisonInstance> kept;
    size_t offered = 0;

    void offer(const ComparisonInstance& instance, Random& random);
  };

  void count_streak(const Comparison& seen, uint32_t nth);
  bool is_next_check(const Comparison& seen, uint32_t nth, Random& random);
  void consider_open(const ComparisonInstance& candidate, bool is_wanted, Random& random);

  Tracer& tracer_;
  OpenComparisons& open_;
  std::vector<ComparisonInstance> instances_;
  std::vector<InstanceId> next_at_site_;
  std::vector<Terms> terms_;  // by instance
  std::vector<Slot> slots_;   // by site
  Reservoir integer_look_ups_;
  Reservoir bytes_look_ups_;
  uint32_t choices_ = 0;
  double promise_ = 0;
};

}  // namespace adarare::solver
