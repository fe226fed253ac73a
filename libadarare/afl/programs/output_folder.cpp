#include "libadarare/afl/programs/output_folder.h"

#include <fstream>

#include "libadarare/support/lines.h"
#include "libadarare/support/text.h"

namespace adarare::afl {

FuzzerStats::FuzzerStats(const std::filesystem::path& instance) {
  std::ifstream file(instance / "fuzzer_stats");
  std::string text;
  for (LineEnd end = LineEnd::kFound; end == LineEnd::kFound;) {
    end = read_line(file, text);
    const std::string_view line = text;
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    values_.emplace(trim(line.substr(0, colon)), trim(line.substr(colon + 1)));
  }
}

std::optional<std::string> FuzzerStats::text(std::string_view key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<uint64_t> FuzzerStats::count(std::string_view key) const {
  return parse_number<uint64_t>(text(key).value_or(""));
}

uint64_t count_saved_crashes(const std::filesystem::path& instance) {
  uint64_t crashes = 0;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(instance / "crashes", absent)) {
    crashes += entry.path().filename() == "README.txt" ? 0 : 1;
  }
  return crashes;
}

}  // namespace adarare::afl
