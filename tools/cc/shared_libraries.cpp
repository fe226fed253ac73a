#include "tools/cc/shared_libraries.h"

#include <algorithm>
#include <set>

#include "libadarare/binary/program_map.h"
#include "libadarare/support/error.h"
#include "tools/cc/messages.h"

namespace adarare::cc {
namespace {

constexpr const char* kStartVariable = "AFL_LLVM_LTO_STARTID";

struct IdRange {
  std::string library;
  uint32_t first = 0;
  uint32_t last = 0;
};

// By rising first id.
std::vector<IdRange> ids_of_libraries(const std::vector<LinkInput>& inputs) {
  std::vector<IdRange> ranges;
  std::set<std::filesystem::path> seen;
  for (const LinkInput& input : inputs) {
    if (input.kind != InputKind::kSharedLibrary) continue;
    if (!seen.insert(std::filesystem::canonical(input.path)).second) continue;
    try {
      const auto map = binary::read_program_map(input.path);
      if (!map || map->edges().empty()) continue;
      ranges.push_back({input.path.filename(), map->edges().front().id, map->edges().back().id});
    } catch (const Error& error) {
      tell_user("warning", fmt::format("edge ids may collide: {}", error.what()));
    }
  }
  std::ranges::stable_sort(ranges, {}, &IdRange::first);
  return ranges;
}

}  // namespace

void start_ids_after_libraries(const std::vector<LinkInput>& inputs) {
  if (!get_variable(kStartVariable).empty()) return;
  const std::vector<IdRange> ranges = ids_of_libraries(inputs);
  if (ranges.empty()) return;
  set_variable(kStartVariable, std::to_string(std::ranges::max(ranges, {}, &IdRange::last).last));

  const auto collision = std::ranges::adjacent_find(
      ranges, [](const IdRange& one, const IdRange& next) { return next.first <= one.last; });
  if (collision == ranges.end()) return;
  tell_user("note", fmt::format("{} and {} share edge ids. Link them statically, or link the "
                                "second again with {}={}.",
                                collision->library, std::next(collision)->library, kStartVariable,
                                get_variable(kStartVariable)));
}

}  // namespace adarare::cc
