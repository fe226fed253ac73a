#include <algorithm>
#include <array>
#include <numeric>

#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"
#include "tools/results/campaign/campaign.h"
#include "tools/results/report/parts.h"

namespace adarare::report {
namespace {

constexpr size_t kSourceBudget = 1'200'000;
constexpr size_t kLargestSource = 32 << 20;
constexpr size_t kLongestLine = 240;

// The names come from the binary, and pages get passed on. So no other kind of file is ever read.
bool is_source_file(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 16> kExtensions = {
      ".c",   ".cc",  ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp",
      ".hxx", ".inc", ".inl", ".ipp", ".tcc", ".l", ".y",  ".m"};
  std::error_code absent;
  const std::filesystem::path real = std::filesystem::canonical(path, absent);
  const std::string extension = to_lower(real.extension().native());
  return std::filesystem::is_regular_file(real, absent) &&
         std::find(kExtensions.begin(), kExtensions.end(), extension) != kExtensions.end();
}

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
  const auto found = std::find_if(candidates.begin(), candidates.end(), is_source_file);
  return found == candidates.end() ? std::nullopt : std::optional(*found);
}

std::string shown_line(std::string_view line) {
  std::string expanded;
  for (const char letter : line.substr(0, kLongestLine)) {
    expanded.append(letter == '\t' ? 8 - expanded.size() % 8 : 1, letter == '\t' ? ' ' : letter);
  }
  return printable(expanded);
}

Json source_lines(const std::filesystem::path& path) {
  Json lines = Json::array();
  try {
    const std::string text = decode_text(read_file(path, kLargestSource));
    for (const std::string_view line : split_lines(text)) lines.push_back(shown_line(line));
  } catch (const Error&) {
    lines.clear();
  }
  return lines;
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
    Json lines = source_lines(*path);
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
