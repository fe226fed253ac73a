// Has the target record chosen comparisons during its next run, and reads them back.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "libadarare/coverage/comparison_channel.h"
#include "libadarare/search/comparison.h"

namespace adarare::search {

// How many of a site's first executions in a run are recorded.
using Quota = uint8_t;

class Tracer {
 public:
  // Throws Error if the memory cannot be shared.
  explicit Tracer(binary::ComparisonTable table);

  const std::vector<ComparisonSite>& sites() const { return table_.sites; }

  // Each only raises a quota.
  void arm(SiteId site, Quota quota);
  void arm_each(std::span<const Quota> quotas);
  void arm_all(Quota quota);

  // Calls visit(comparison, occurrence, bytes) for the integers in the order of the run, and then
  // for the strings. `occurrence` counts from 0 at each site, and `bytes` is null for integers.
  template <typename Visit>
  void for_each(Visit visit);

  // Disarms every site and forgets the run.
  void reset();

  // The memory itself, for a test to play the target's part.
  coverage::ComparisonChannel& channel() { return channel_; }

 private:
  // The target can write anything over its log.
  bool is_sound(const binary::IntegerRecord& record) const;
  bool is_sound(const binary::BytesRecord& record) const;
  Comparison read(const binary::IntegerRecord& record) const;
  static Comparison read(const binary::BytesRecord& record);

  binary::ComparisonTable table_;
  coverage::ComparisonChannel channel_;
  std::vector<SiteId> armed_singly_;
  bool armed_widely_ = false;
  std::vector<uint32_t> occurrences_;  // all 0 outside for_each()
  std::vector<SiteId> visited_;
};

template <typename Visit>
void Tracer::for_each(Visit visit) {
  const auto count = [&](SiteId site) {
    if (occurrences_[site] == 0) visited_.push_back(site);
    return occurrences_[site]++;
  };
  // Each record is copied, since a thread of the target may still be running.
  for (const binary::IntegerRecord& shared : channel_.integers()) {
    const binary::IntegerRecord record = shared;
    if (is_sound(record)) visit(read(record), count(record.site), nullptr);
  }
  for (const binary::BytesRecord& shared : channel_.bytes()) {
    const binary::BytesRecord record = shared;
    if (is_sound(record)) visit(read(record), count(record.site), &record);
  }
  for (const SiteId site : visited_) occurrences_[site] = 0;
  visited_.clear();
}

}  // namespace adarare::search
