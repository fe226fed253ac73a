#include "tools/results/campaign/target.h"

#include <algorithm>
#include <charconv>
#include <string_view>

#include "libadarare/audit/checkpoint.h"
#include "libadarare/audit/files.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/text.h"
#include "tools/ensemble/store/folder.h"
#include "tools/results/campaign/campaign.h"

namespace adarare::campaign {
namespace {

// `cmdline` has the target's words, one a line.
std::vector<std::string> target_words(const Instance& instance) {
  const std::string text = text_or_nothing(instance.folder / "cmdline");
  const std::vector<std::string_view> lines = split_lines(text);
  return {lines.begin(), lines.end()};
}

// `fuzzer_setup` ends with afl-fuzz's own words, each in single quotes.
std::optional<std::filesystem::path> output_option(const Instance& instance) {
  const std::string setup = text_or_nothing(instance.folder / "fuzzer_setup");
  constexpr std::string_view kOption = " '-o' '";
  const size_t option = setup.find(kOption, setup.find("# command line:"));
  if (option == std::string::npos) return std::nullopt;
  const size_t start = option + kOption.size();
  return setup.substr(start, setup.find("' '", start) - start);
}

// Where afl-fuzz may have been started, the likeliest first. A relative -o gives it away, even
// after the whole tree has been moved.
std::vector<std::filesystem::path> working_folders(const Instance& instance) {
  const std::filesystem::path out = std::filesystem::canonical(instance.folder).parent_path();
  std::vector<std::filesystem::path> folders;
  if (const auto option = output_option(instance); option && option->is_relative()) {
    std::filesystem::path folder = out;
    for (const auto& part : option->lexically_normal()) {
      if (!part.empty() && part != "." && part != "..") folder = folder.parent_path();
    }
    folders.push_back(folder);
  }
  folders.insert(folders.end(), {std::filesystem::current_path(), out.parent_path(), out});
  return folders;
}

std::optional<uint64_t> recorded_hash(const Instance& instance) {
  const std::string text = text_or_nothing(instance.folder / "target_hash");
  uint64_t hash = 0;
  if (text.starts_with("0x") &&
      std::from_chars(text.data() + 2, text.data() + text.size(), hash, 16).ec == std::errc()) {
    return hash;
  }
  if (!controller_ran_last(instance)) return std::nullopt;
  try {
    hash = audit::read_checkpoint(instance.folder / audit::kCheckpointFile).target;
  } catch (const Error&) {
    return std::nullopt;
  }
  return hash != 0 ? std::optional(hash) : std::nullopt;
}

std::optional<std::filesystem::path> locate(const RecordedTarget& target,
                                            const std::vector<std::filesystem::path>& folders) {
  const std::filesystem::path typed = target.program;
  std::vector<std::filesystem::path> candidates;
  if (!typed.has_parent_path()) {
    if (const auto on_path = find_program(target.program)) candidates.push_back(*on_path);
  }
  for (const auto& folder : folders) candidates.push_back((folder / typed).lexically_normal());
  const size_t as_typed = candidates.size();
  // A program that was moved is only believed if its hash says so.
  for (const auto& folder : folders) candidates.push_back(folder / typed.filename());

  std::optional<std::filesystem::path> first;
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (!find_program(candidates[i].native())) continue;
    if (target.hash && hash_file(candidates[i]) == *target.hash) return candidates[i];
    if (!first && i < as_typed) first = candidates[i];
  }
  return first;
}

}  // namespace

std::optional<RecordedTarget> recorded_target(const Instance& instance) {
  const std::vector<std::string> words = target_words(instance);
  if (words.empty() || words[0].empty()) return std::nullopt;
  RecordedTarget target{words[0], {words.begin() + 1, words.end()}};
  target.hash = recorded_hash(instance);
  target.location = locate(target, working_folders(instance));
  return target;
}

std::optional<RecordedTarget> recorded_target(const Campaign& campaign) {
  if (campaign.kind == Kind::kEnsemble) {
    const store::Manifest manifest = store::read_manifest(campaign.folder);
    return RecordedTarget{manifest.target, manifest.arguments, find_program(manifest.target)};
  }
  for (const Instance& instance : campaign.instances) {
    if (auto target = recorded_target(instance)) return target;
  }
  return std::nullopt;
}

}  // namespace adarare::campaign
