#include "tools/campaign/campaign.h"

#include <algorithm>
#include <array>

#include "libadarare/audit/files.h"
#include "libadarare/support/error.h"
#include "tools/campaign/listing.h"

namespace adarare::campaign {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEnsembleLog = ".carol_decisions.csv";
constexpr int kDeepestEnsembleInstance = 4;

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
    if (has_instance_files(child) || (holds(child, "crashes") && !holds(child, kEnsembleLog))) {
      instances.push_back(instance_at(child, child.filename()));
    }
  }
  if (instances.empty() && holds(folder, "crashes")) return {itself};
  return instances;
}

std::vector<Instance> ensemble_instances(const fs::path& out) {
  std::vector<Instance> instances;
  std::vector<fs::path> level = subfolders(out);
  std::erase_if(level, [](const fs::path& folder) {
    return folder.filename() == "corpus" || folder.filename() == "crashes";
  });
  for (int depth = 0; depth < kDeepestEnsembleInstance; ++depth) {
    std::vector<fs::path> deeper;
    for (const fs::path& folder : level) {
      if (has_instance_files(folder)) {
        instances.push_back(instance_at(folder, folder.lexically_relative(out)));
      } else {
        for (fs::path& child : subfolders(folder)) deeper.push_back(std::move(child));
      }
    }
    level = std::move(deeper);
  }
  return instances;
}

// The usual slips are to name something inside a campaign, or the folder above it.
std::string advice_for(const fs::path& path) {
  const fs::path above = fs::canonical(path).parent_path();
  if (has_instance_files(above) || holds(above, kEnsembleLog)) {
    return fmt::format("It is part of one: give {} instead.", above.string());
  }
  for (const fs::path& child : subfolders(path)) {
    if (holds(child, kEnsembleLog) || has_instance_files(child / "default")) {
      return fmt::format("Did you mean {}?", child.string());
    }
  }
  return "Give the folder that followed -o when the campaign was started.";
}

}  // namespace

Campaign open_campaign(const fs::path& folder) {
  std::error_code failure;
  const fs::file_status status = fs::status(folder, failure);
  if (failure) {
    throw Error(
        "cannot open {}: {}. Give the folder that followed -o when the campaign was "
        "started.",
        folder.string(), failure.message());
  }
  if (fs::is_directory(status)) {
    if (holds(folder, kEnsembleLog)) return {Kind::kEnsemble, folder, ensemble_instances(folder)};
    std::vector<Instance> instances = afl_instances(folder);
    if (!instances.empty()) return {Kind::kAfl, folder, std::move(instances)};
    list_folder(folder / "default");  // Says so if the instance is there, but private.
  }
  throw Error("{} is not an output folder of afl-fuzz or of an ensemble. {}", folder.string(),
              advice_for(folder));
}

}  // namespace adarare::campaign
