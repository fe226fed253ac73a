#include "tools/results/cmin/sources.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "tools/ensemble/share/view.h"
#include "tools/ensemble/store/folder.h"
#include "tools/ensemble/store/project.h"
#include "tools/harness/seeds.h"
#include "tools/results/campaign/saved_inputs.h"
#include "tools/results/campaign/target.h"

namespace adarare::cmin {
namespace {

namespace fs = std::filesystem;

// Stricter than open_campaign(), to which a corpus with a folder called crashes is a campaign.
bool is_campaign(const fs::path& folder) {
  const auto is_instance = [](const fs::path& path) {
    std::error_code absent;
    return is_directory(path / "queue", absent) &&
           (is_plain_file(path / "fuzzer_stats") || is_plain_file(path / "fuzzer_setup"));
  };
  if (share::is_share(folder)) return true;
  if (store::is_project(folder) || store::is_ensemble(folder) || is_instance(folder)) return true;
  std::error_code unreadable;
  const fs::directory_iterator entries(folder, unreadable);
  return std::any_of(begin(entries), end(entries), [&](const fs::directory_entry& entry) {
    return entry.is_directory(unreadable) && is_instance(entry);
  });
}

// A harness is named by its path below BIN, so the longest name that ends the program's path wins.
const campaign::Campaign& part_for(const campaign::Campaign& whole, const fs::path& program) {
  if (whole.kind != campaign::Kind::kProject) return whole;
  const campaign::Campaign* best = nullptr;
  std::vector<std::string> names;
  for (const campaign::Campaign& part : whole.harnesses) {
    names.push_back(printable(part.name));
    if (!program.lexically_normal().native().ends_with('/' + part.name)) continue;
    if (best == nullptr || part.name.size() > best->name.size()) best = &part;
  }
  if (best != nullptr) return *best;
  throw Error("the project {} has no harness {}. Name one of these after --: {}",
              printable(whole.folder.native()), printable(program.filename().native()),
              fmt::join(names, ", "));
}

}  // namespace

Sources list_sources(const std::vector<fs::path>& folders, const fs::path& program,
                     size_t max_len) {
  Sources sources;
  const auto add = [&](const fs::path& file, uint64_t size, bool is_suspect) {
    sources.empty += size == 0 ? 1 : 0;
    sources.cut += size > max_len ? 1 : 0;
    if (size == 0) return;
    sources.inputs.push_back({file, static_cast<uint32_t>(std::min(size, max_len)), is_suspect});
  };
  const auto add_saved = [&](const std::vector<campaign::SavedInput>& saved, bool is_suspect) {
    for (const campaign::SavedInput& input : saved) add(input.path, input.size, is_suspect);
  };
  for (const fs::path& folder : folders) {
    if (is_plain_file(folder)) {
      add(folder, file_size(folder), false);
    } else if (is_campaign(folder)) {
      const campaign::Campaign whole = campaign::open_campaign(folder);
      if (whole.share) {
        whole.share->leave_untouched();
        sources.views.push_back(whole.share);
      }
      const campaign::Campaign& part = part_for(whole, program);
      add_saved(saved_corpus(part), false);
      add_saved(saved_crashes(part), true);
      add_saved(saved_hangs(part), true);
      for (const campaign::RecordedRun& run : recorded_runs(part)) {
        sources.hang_ms = std::max(sources.hang_ms, run.conditions.hang_ms);
      }
    } else {
      harness::for_each_file(folder, {}, [&](const fs::path& file) {
        std::error_code gone;
        if (const uint64_t size = file_size(file, gone); !gone) add(file, size, false);
      });
    }
  }
  std::ranges::sort(sources.inputs, {},
                    [](const Input& input) { return std::tie(input.size, input.path); });
  return sources;
}

}  // namespace adarare::cmin
