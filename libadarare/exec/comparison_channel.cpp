#include "libadarare/exec/comparison_channel.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "libadarare/support/error.h"
#include "libadarare/support/process.h"
#include "runtime/comparisons.h"

namespace adarare::exec {
namespace {

static_assert(sizeof(binary::IntegerRecord) == sizeof(RecordedIntegers) &&
              sizeof(binary::BytesRecord) == sizeof(RecordedBytes) &&
              offsetof(binary::ComparisonLog, integers) == offsetof(ComparisonArea, integers) &&
              sizeof(binary::ComparisonLog) == offsetof(ComparisonArea, armed));

size_t checked_segment_size(const binary::ComparisonTable& table) {
  if (table.segment_size < sizeof(binary::ComparisonLog) + table.sites.size()) {
    throw Error("{} bytes cannot hold the log of {} comparisons. Build the program again.",
                table.segment_size, table.sites.size());
  }
  return table.segment_size;
}

std::string variable_for(std::string_view prefix, uint64_t key) {
  return fmt::format("{}{:016x}", prefix, key);
}

// The count is read once, because a process of the program may still be changing it.
template <typename Record, size_t kCapacity>
std::span<const Record> filled_part(const std::array<Record, kCapacity>& records, size_t first,
                                    const volatile uint32_t& count) {
  const size_t end = std::min(size_t{count}, kCapacity);
  return std::span(records).first(end).subspan(std::min(first, end));
}

}  // namespace

ComparisonChannel::ComparisonChannel(const binary::ComparisonTable& table)
    : segment_(checked_segment_size(table)),
      log_(reinterpret_cast<binary::ComparisonLog*>(segment_.bytes().data())),
      armed_(segment_.bytes().subspan(sizeof(binary::ComparisonLog), table.sites.size())) {
  if (table.has_gauges) {
    gauge_segment_.emplace(sizeof(GaugeArea) + table.sites.size() * sizeof(Gauge));
    auto* area = reinterpret_cast<GaugeArea*>(gauge_segment_->bytes().data());
    gauges_ = {area->gauges, table.sites.size()};
    publish(ADARARE_GAUGES_VARIABLE, gauge_segment_->id());
  }
  publish(variable_for(binary::kComparisonVariable, table.key), segment_.id());
  for (const binary::ComparisonTable::Library& library : table.libraries) {
    publish(variable_for(binary::kComparisonVariable, library.key), segment_.id());
    publish(variable_for(binary::kFirstSiteVariable, library.key), library.first_site);
  }
}

ComparisonChannel::~ComparisonChannel() {
  for (const std::string& variable : variables_) unsetenv(variable.c_str());
}

void ComparisonChannel::publish(std::string variable, size_t value) {
  set_variable(variables_.emplace_back(std::move(variable)), std::to_string(value));
}

std::span<const binary::IntegerRecord> ComparisonChannel::integers() const {
  return filled_part(log_->integers, first_.integers, log_->integer_count);
}

std::span<const binary::BytesRecord> ComparisonChannel::bytes() const {
  return filled_part(log_->bytes, first_.bytes, log_->bytes_count);
}

void ComparisonChannel::show(LogMark from, LogMark to) {
  first_ = from;
  log_->integer_count = to.integers;
  log_->bytes_count = to.bytes;
}

}  // namespace adarare::exec
