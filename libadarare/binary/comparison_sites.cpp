#include "libadarare/binary/comparison_sites.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "libadarare/binary/elf_section.h"
#include "libadarare/binary/section_cursor.h"
#include "libadarare/support/error.h"

namespace adarare::binary {
namespace {

ComparisonSite take_comparison_site(SectionCursor& cursor) {
  const uint32_t kind = cursor.take_number(1);
  const uint32_t width = cursor.take_number(1);
  const uint32_t flags = cursor.take_number(1);
  cursor.require(kind <= static_cast<uint32_t>(ComparisonKind::kString));
  cursor.require(flags >> kComparisonRoleShift <= static_cast<uint32_t>(SiteRole::kAmount));

  ComparisonSite site;
  site.kind = static_cast<ComparisonKind>(kind);
  site.width = static_cast<uint8_t>(width);
  site.is_signed = (flags & kComparisonIsSigned) != 0;
  site.right_is_constant = (flags & kComparisonHasConstant) != 0;
  cursor.require(compares_bytes(site.kind) ? width == 0 : std::has_single_bit(width) && width <= 8);
  site.is_real = (flags & kComparisonIsReal) != 0;
  cursor.require(!site.is_real || (width >= sizeof(float) && site.kind < ComparisonKind::kSwitch));
  site.role = static_cast<SiteRole>(flags >> kComparisonRoleShift);
  cursor.require(!site.is_probe() || (site.kind == ComparisonKind::kLess && !site.is_real));
  if (site.role == SiteRole::kTable) {
    site.first_entry = cursor.take_number(4);
    site.entries = cursor.take_number(4);
  }
  if (site.kind != ComparisonKind::kSwitch) return site;

  for (uint32_t left = cursor.take_number(4); left > 0; --left) {
    const uint64_t value = cursor.take_number<uint64_t>(width);
    cursor.require(site.cases.empty() || site.cases.back() < value);
    site.cases.push_back(value);
  }
  return site;
}

}  // namespace

ComparisonTable parse_comparison_table(std::string_view section,
                                       const std::filesystem::path& program) {
  SectionCursor cursor(section, kComparisonSection, program);
  ComparisonTable table;
  table.has_gauges =
      cursor.take_header(kComparisonMagic, kComparisonFormat, "the comparisons in {} have") >= 3;
  table.key = cursor.take_number<uint64_t>(8);
  table.segment_size = cursor.take_number(4);
  for (uint32_t left = cursor.take_number(4); left > 0; --left) {
    table.sites.push_back(take_comparison_site(cursor));
  }
  // The program maps the whole segment over its own memory, so no other size will do.
  const size_t room = table.sites.size() + (table.has_gauges ? kMostLibrarySites : 0);
  cursor.require(cursor.at_end() && table.segment_size == comparison_segment_size(room));
  return table;
}

size_t ComparisonTable::own_tests() const {
  const auto end = libraries.empty() ? sites.end() : sites.begin() + libraries.front().first_site;
  return std::find_if(sites.begin(), end, std::mem_fn(&ComparisonSite::is_probe)) - sites.begin();
}

bool ComparisonTable::add_library(const ComparisonTable& library) {
  const size_t all = sites.size() + library.sites.size();
  if (!has_gauges || sizeof(ComparisonLog) + all > segment_size) return false;
  uint32_t entries = 0;
  for (const ComparisonSite& site : sites) {
    entries = std::max(entries, site.first_entry + site.entries);
  }
  libraries.push_back({library.key, static_cast<uint32_t>(sites.size())});
  for (const ComparisonSite& site : library.sites) sites.emplace_back(site).first_entry += entries;
  return true;
}

std::optional<ComparisonTable> read_comparison_table(const std::filesystem::path& program) {
  const std::optional<std::string> section = read_elf_section(program, kComparisonSection);
  if (!section) return std::nullopt;
  return parse_comparison_table(*section, program);
}

}  // namespace adarare::binary
