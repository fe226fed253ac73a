// Which comparisons still have an outcome that no run has shown, and which seeds reach them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "libadarare/exec/execution.h"
#include "libadarare/exec/tracer.h"

namespace adarare::solver {

using binary::ComparisonKind;
using binary::ComparisonSite;
using exec::as_signed;
using exec::compares_bytes;
using exec::Comparison;
using exec::operand;
using exec::Quota;
using exec::SeedId;
using exec::Side;
using exec::SiteId;
using exec::Tracer;

class OpenComparisons {
 public:
  // The sites must outlive this.
  explicit OpenComparisons(const std::vector<ComparisonSite>& sites);

  // The only call that allocates.
  void fit_seeds(size_t count) { scores_.resize(count); }

  bool is_open(SiteId site) const { return states_[site].outcomes_left > 0; }
  uint32_t outcomes_left(SiteId site) const { return states_[site].outcomes_left; }
  bool is_open_case(SiteId site, size_t index) const {
    return !seen_[states_[site].first_outcome + index];
  }

  // One site in a loop can compare the input with each entry of a table, so it stays of interest
  // when both of its outcomes have been seen: until each entry has been tried a few times. Only
  // recent entries are remembered.
  bool is_worth_looking_up(const Comparison& comparison) const;
  void count_look_up(const Comparison& comparison, Side entry);

  // For a run that is to show all that is of interest. A probe stays open for good, but has no
  // quota here: it is worked on only for a caller who arms it.
  std::span<const Quota> quotas() const { return quotas_; }

  // Returns whether the outcome is new. Only for a run that ended well: afl-fuzz queues no other,
  // so whatever lies behind its outcomes is still to be reached.
  bool note(const Comparison& comparison);

  // The seed makes this comparison. Of the seeds that have not been tried on a site, the cheapest
  // is kept.
  void offer(const Comparison& comparison, SeedId seed, double cost);

  // The seed whose open sites promise most, which then counts as tried on them.
  std::optional<SeedId> take_seed();
  bool has_seed() const { return !offered_.empty(); }

  // From 1 for a site that has never been attempted, towards 0.
  double promise(SiteId site) const { return 1.0 / (1 + states_[site].attempts); }
  void count_attempt(SiteId site) { ++states_[site].attempts; }

  struct Saved;
  Saved saved() const;
  // Returns false, and changes nothing, unless it fits these sites and this many seeds.
  bool restore(const Saved& saved, size_t seeds);

 private:
  struct State {
    size_t first_outcome = 0;  // in seen_
    uint32_t outcomes_left = 0;
    uint32_t attempts = 0;
    std::optional<SeedId> witness;
    double witness_cost = 0;

    static auto fields(auto& self) {
      return std::tie(self.attempts, self.witness, self.witness_cost);
    }
  };

  struct Entry {
    uint64_t hash = 0;
    uint32_t tries = 0;

    static auto fields(auto& self) { return std::tie(self.hash, self.tries); }
  };

  void see(SiteId site, size_t outcome);
  bool may_look_up(SiteId site) const;
  bool is_spent(const Comparison& comparison, Side side) const;

  const std::vector<ComparisonSite>& sites_;
  std::vector<Entry> entries_;
  std::vector<State> states_;
  std::vector<bool> seen_;
  std::vector<Quota> quotas_;
  std::vector<SiteId> offered_;  // those with a witness
  std::vector<double> scores_;   // by seed; all 0 outside take_seed()
};

struct OpenComparisons::Saved {
  std::vector<State> states;
  std::vector<bool> seen;
  std::vector<Entry> entries;  // those in use

  static auto fields(auto& self) { return std::tie(self.states, self.seen, self.entries); }
};

}  // namespace adarare::solver
