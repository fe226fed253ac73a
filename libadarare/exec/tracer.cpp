#include "libadarare/exec/tracer.h"

#include <utility>

#include "libadarare/support/hash.h"

namespace adarare::exec {

Tracer::Tracer(binary::ComparisonTable table)
    : table_(std::move(table)), channel_(table_), occurrences_(sites().size()) {
  armed_singly_.reserve(sites().size());
  visited_.reserve(sites().size());
}

void Tracer::arm(SiteId site, Quota quota) {
  uint8_t& armed = channel_.armed()[site];
  if (armed == 0 && armed_singly_.size() < sites().size()) armed_singly_.push_back(site);
  armed = std::max(armed, quota);
}

void Tracer::arm_each(std::span<const Quota> quotas) {
  std::ranges::transform(quotas, channel_.armed(), channel_.armed().begin(),
                         [](Quota wanted, Quota armed) { return std::max(wanted, armed); });
  armed_widely_ = true;
}

void Tracer::arm_all_tests(Quota quota) {
  const std::span<uint8_t> armed = channel_.armed();
  for (SiteId site = 0; site < armed.size(); ++site) {
    if (!sites()[site].is_probe()) armed[site] = std::max(armed[site], quota);
  }
  armed_widely_ = true;
}

std::span<uint32_t> Tracer::take_arms(std::span<uint32_t> list) {
  size_t count = 0;
  const auto take = [&](SiteId site) {
    const Quota quota = std::exchange(channel_.armed()[site], 0);
    if (quota != 0) list[count++] = site << 8 | quota;
  };
  if (std::exchange(armed_widely_, false)) {
    for (SiteId site = 0; site < sites().size(); ++site) take(site);
  }
  std::ranges::for_each(armed_singly_, take);
  armed_singly_.clear();
  return list.first(count);
}

void Tracer::reset() {
  if (std::exchange(armed_widely_, false)) std::ranges::fill(channel_.armed(), 0);
  for (const SiteId site : armed_singly_) channel_.armed()[site] = 0;
  armed_singly_.clear();
  channel_.clear_log();
}

Comparison Tracer::read(const binary::BytesRecord& record) {
  const std::string_view left = operand(record, Side::kLeft);
  const std::string_view right = operand(record, Side::kRight);
  return {record.site, hash_bytes(left), hash_bytes(right), left == right};
}

}  // namespace adarare::exec
