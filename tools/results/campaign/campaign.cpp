#include "tools/results/campaign/campaign.h"

#include <algorithm>
#include <array>

#include "libadarare/audit/files.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"
#include "tools/ensemble/share/view.h"
#include "tools/ensemble/store/folder.h"
#include "tools/ensemble/store/project.h"

namespace adarare::campaign {
namespace {

namespace fs = std::filesystem;

using store::is_ensemble;

bool holds(const fs::path& folder, const char* name) {
  std::error_code unreadable;
  return fs::exists(folder / name, unreadable);
}

// One file is enough: afl-fuzz writes fuzzer_stats only after its dry run, and people copy parts.
bool has_instance_files(const fs::path& folder) {
  constexpr std::array kSigns = {"fuzzer_stats", "fuzzer_setup", "plot_data", audit::kLogFile};
  return std::any_of(kSigns.begin(), kSigns.end(),
                     [&](const char* sign) { return holds(folder, sign); });
}

Instance instance_at(const fs::path& folder, std::string name) {
  return {std::move(name), folder, holds(folder, audit::kLogFile)};
}

std::vector<fs::path> subfolders(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code dangling;
  for (const fs::directory_entry& entry : list_folder(folder)) {
    if (entry.is_directory(dangling)) found.push_back(entry.path());
  }
  return found;
}

std::vector<Instance> afl_instances(const fs::path& folder) {
  const Instance itself = instance_at(folder, fs::canonical(folder).filename());
  if (has_instance_files(folder)) return {itself};
  std::vector<Instance> instances;
  for (const fs::path& child : subfolders(folder)) {
    if (has_instance_files(child) || (holds(child, "crashes") && !is_ensemble(child))) {
      instances.push_back(instance_at(child, child.filename()));
    }
  }
  if (instances.empty() && holds(folder, "crashes")) return {itself};
  return instances;
}

// An engine's folder is its own to lay out, and afl-fuzz adds a level to what it is given.
std::optional<fs::path> afl_folder_within(const fs::path& folder, int levels) {
  if (has_instance_files(folder)) return folder;
  if (levels == 0) return std::nullopt;
  for (const fs::path& child : subfolders(folder)) {
    if (auto found = afl_folder_within(child, levels - 1)) return found;
  }
  return std::nullopt;
}

std::vector<Instance> ensemble_instances(const fs::path& out) {
  std::vector<Instance> instances;
  for (const store::InstanceFolder& engine : store::list_instances(out)) {
    if (const auto folder = afl_folder_within(engine.path, 2)) {
      instances.push_back(instance_at(*folder, engine.path.filename()));
    }
  }
  return instances;
}

Campaign project_at(const fs::path& out) {
  Campaign project{.kind = Kind::kProject, .folder = out};
  for (const std::string& name : store::started_harnesses(out)) {
    const fs::path folder = store::harness_folder(out, name);
    project.harnesses.push_back({Kind::kEnsemble, folder, ensemble_instances(folder), {}, name});
  }
  return project;
}

Campaign share_at(const fs::path& folder) {
  const auto view = std::make_shared<share::View>(folder);
  if (!view->identity().is_project)
    return {.kind = Kind::kEnsemble, .folder = folder, .share = view};
  Campaign project{.kind = Kind::kProject, .folder = folder, .share = view};
  for (const auto& [name, totals] : view->harnesses()) {
    project.harnesses.push_back({Kind::kEnsemble, view->folder_of(name), {}, {}, name, view});
  }
  return project;
}

// SHARE/harnesses/NAME, which need not exist until something is stored there.
std::optional<Campaign> shared_harness_at(const fs::path& folder) {
  const fs::path wanted = (fs::current_path() / folder / "").lexically_normal().parent_path();
  for (fs::path above = wanted; above.has_relative_path(); above = above.parent_path()) {
    if (above != store::harness_folder(above.parent_path(), "").parent_path() ||
        !share::is_share(above.parent_path())) {
      continue;
    }
    for (const Campaign& harness : share_at(above.parent_path()).harnesses) {
      if (harness.folder == wanted) return harness;
    }
  }
  return std::nullopt;
}

// The usual slips are to name something inside a campaign, or the folder above it.
std::string advice_for(const fs::path& path) {
  const fs::path above = fs::canonical(path).parent_path();
  if (has_instance_files(above) || is_ensemble(above)) {
    return fmt::format("It is part of one: give {} instead.", above.string());
  }
  for (const fs::path& child : subfolders(path)) {
    if (is_ensemble(child) || has_instance_files(child / "default")) {
      return fmt::format("Did you mean {}?", child.string());
    }
  }
  return "Give the folder that followed -o when the campaign was started.";
}

}  // namespace

Campaign open_campaign(const fs::path& folder) {
  if (share::is_share(folder)) return share_at(folder);
  if (std::optional<Campaign> harness = shared_harness_at(folder)) return *harness;
  std::error_code failure;
  const fs::file_status status = fs::status(folder, failure);
  if (failure) {
    throw Error(
        "cannot open {}: {}. Give the folder that followed -o when the campaign was "
        "started.",
        folder.string(), failure.message());
  }
  if (fs::is_directory(status)) {
    if (store::is_project(folder)) return project_at(folder);
    if (is_ensemble(folder)) return {Kind::kEnsemble, folder, ensemble_instances(folder)};
    std::vector<Instance> instances = afl_instances(folder);
    if (!instances.empty()) return {Kind::kAfl, folder, std::move(instances)};
    list_folder(folder / "default");  // Says so if the instance is there, but private.
  }
  throw Error("{} is not an output folder of afl-fuzz or of an ensemble. {}", folder.string(),
              printable(advice_for(folder)));
}

const std::string& shared_name(const Campaign& campaign) {
  return campaign.name.empty() ? campaign.share->identity().harnesses.front() : campaign.name;
}

std::span<const Campaign> parts_of(const Campaign& campaign) {
  if (campaign.kind == Kind::kProject) return campaign.harnesses;
  return {&campaign, 1};
}

bool library_ran_last(const Instance& instance) {
  const std::string setup = text_or_nothing(instance.folder / "fuzzer_setup");
  return setup.empty() || setup.find("AFL_CUSTOM_MUTATOR_LIBRARY=") != std::string::npos;
}

bool controller_ran_last(const Instance& instance) {
  return instance.has_log && library_ran_last(instance);
}

std::vector<std::filesystem::directory_entry> list_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  const std::filesystem::directory_iterator first(folder, failure);
  if (failure == std::errc::no_such_file_or_directory || failure == std::errc::not_a_directory) {
    return {};
  }
  if (failure) {
    throw Error(
        "cannot read {}: {}. afl-fuzz keeps its folders private, so run this as the user "
        "who ran it.",
        folder.string(), failure.message());
  }
  std::vector<std::filesystem::directory_entry> entries(first, {});
  std::sort(entries.begin(), entries.end(), [](const auto& left, const auto& right) {
    return left.path().native() < right.path().native();
  });
  return entries;
}

std::string text_or_nothing(const std::filesystem::path& file) {
  constexpr size_t kLongestCommandLine = 4 << 20;
  std::error_code absent;
  if (!std::filesystem::is_regular_file(file, absent)) return "";
  return decode_text(read_file(file, kLongestCommandLine));
}

}  // namespace adarare::campaign
