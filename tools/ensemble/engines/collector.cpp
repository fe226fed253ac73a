#include "tools/ensemble/engines/collector.h"

#include <fnmatch.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "libadarare/afl/turn_board.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/lines.h"

namespace adarare::engines {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPlacesFile = "places.json";

bool matches_any(const Words& patterns, const fs::path& relative) {
  return std::any_of(patterns.begin(), patterns.end(), [&](const fs::path& pattern) {
    return fnmatch(pattern.lexically_normal().c_str(), relative.c_str(),
                   FNM_PATHNAME | FNM_PERIOD) == 0;
  });
}

bool was_written_before(const fs::path& file, fs::file_time_type time) {
  std::error_code gone;
  const auto written = fs::last_write_time(file, gone);
  return !gone && written < time;
}

}  // namespace

void save_places(const fs::path& folder, const Places& places) {
  const nlohmann::json record = {{"format", 1},
                                 {"ignore", places.ignore},
                                 {"hangs", places.hangs},
                                 {"crashes", places.crashes},
                                 {"finds", places.finds}};
  replace_file(folder / kPlacesFile, record.dump(2) + "\n");
}

Harvest salvage(const fs::path& folder) {
  // The file is written before the fuzzer starts, so without it there is nothing to find. A power
  // cut can leave it empty or zeroed.
  std::ifstream file(folder / kPlacesFile);
  if (file.peek() <= 0) return {};
  try {
    const nlohmann::json record = nlohmann::json::parse(file);
    const auto list = [&](const char* key) { return record.at(key).get<Words>(); };
    return Collector(folder, {list("ignore"), list("hangs"), list("crashes"), list("finds")})
        .collect(false);
  } catch (const nlohmann::json::exception&) {
    throw Error("{} is damaged. Move its folder elsewhere, and use the finds in it as seeds.",
                (folder / kPlacesFile).string());
  }
}

Collector::Collector(fs::path folder, Places places)
    : folder_(std::move(folder)), places_(std::move(places)) {}

Harvest Collector::collect(bool active) {
  // One time for both passes, or a hang that settles between them would pass for a crash.
  const auto settled = fs::file_time_type::clock::now() - std::chrono::seconds(1);
  const auto take = [&](const Words& patterns, std::vector<fs::path>& into) {
    for (const fs::path& relative : matching(patterns)) {
      if (seen_.contains(relative) || (active && !was_written_before(folder_ / relative, settled)))
        continue;
      seen_.insert(relative);
      if (!matches_any(places_.ignore, relative)) into.push_back(folder_ / relative);
    }
    std::sort(into.begin(), into.end());
  };
  Harvest harvest;
  take(places_.hangs, harvest.hangs);
  take(places_.crashes, harvest.crashes);
  if (active) return harvest;
  pass_over_copies();
  take(places_.finds, harvest.finds);
  return harvest;
}

std::vector<fs::path> Collector::failures() const {
  std::vector<fs::path> files;
  for (const Words* patterns : {&places_.hangs, &places_.crashes}) {
    for (const fs::path& relative : matching(*patterns)) files.push_back(folder_ / relative);
  }
  return files;
}

std::vector<fs::path> Collector::matching(const Words& patterns) const {
  std::vector<fs::path> found;
  for (const fs::path pattern : patterns) {
    const fs::path parent = pattern.lexically_normal().parent_path();
    const fs::path wildcard = pattern.filename();
    std::error_code absent;
    for (fs::directory_iterator entry(folder_ / parent, absent), end; entry != end;
         entry.increment(absent)) {
      const fs::path name = entry->path().filename();
      if (fnmatch(wildcard.c_str(), name.c_str(), FNM_PERIOD) == 0 &&
          entry->is_regular_file(absent)) {
        found.push_back(parent / name);
      }
    }
  }
  return found;
}

// afl-fuzz trims the imports that it queues, so they would come back as new inputs.
void Collector::pass_over_copies() {
  std::ifstream list(folder_ / afl::kCopyList, std::ios::binary);
  list.seekg(copies_read_);
  for (std::string path; read_line(list, path, '\0') == LineEnd::kFound;) {
    copies_read_ += path.size() + 1;
    seen_.insert(path);
  }
}

}  // namespace adarare::engines
