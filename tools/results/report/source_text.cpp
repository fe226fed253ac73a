#include <algorithm>
#include <numeric>

#include "libadarare/support/dates.h"
#include "tools/results/campaign/campaign.h"
#include "tools/results/report/parts.h"
#include "tools/results/triage/sources.h"

namespace adarare::report {
namespace {

constexpr size_t kSourceBudget = 1'200'000;

// A name is relative to wherever the compiler ran. In a folder that the user gave, the tree may
// also have been moved, so ever shorter tails of the name are tried.
std::optional<std::filesystem::path> find_source(const std::filesystem::path& name,
                                                 const std::filesystem::path& program,
                                                 const Options& options) {
  std::vector<std::filesystem::path> candidates;
  for (const std::filesystem::path& folder : options.source_folders) {
    const std::filesystem::path whole = name.relative_path();
    for (auto start = whole.begin(); start != whole.end(); ++start) {
      candidates.push_back(std::accumulate(start, whole.end(), folder, std::divides()));
    }
  }
  const std::filesystem::path beside = std::filesystem::absolute(program).parent_path();
  candidates.insert(candidates.end(), {beside / name, beside.parent_path() / name, name});
  const auto found = std::find_if(candidates.begin(), candidates.end(), triage::is_source_file);
  return found == candidates.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

void add_source_text(const std::filesystem::path& program, const Options& options, Json& code) {
  size_t budget = kSourceBudget;
  for (Json& file : code["files"]) {
    const auto path = find_source(file["file"].get<std::string>(), program, options);
    file["no_text"] = "missing";
    if (!path) continue;
    std::error_code gone;
    file["no_text"] = "large";
    if (std::filesystem::file_size(*path, gone) > budget) continue;
    Json lines = triage::source_lines(*path);
    const size_t size = script_text(lines).size();
    if (size > budget) continue;
    file["no_text"] = "different";
    if (lines.size() < file["lines"].back()[0].get<size_t>()) continue;
    budget -= size;
    file.erase("no_text");
    file["text"] = std::move(lines);
    file["edited"] = modified_ms(*path) > modified_ms(program);
  }
}

}  // namespace adarare::report
