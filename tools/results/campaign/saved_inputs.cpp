#include "tools/results/campaign/saved_inputs.h"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <unordered_map>

#include "libadarare/support/dates.h"
#include "libadarare/support/text.h"
#include "tools/ensemble/share/view.h"
#include "tools/ensemble/store/inputs.h"
#include "tools/results/campaign/campaign.h"

namespace adarare::campaign {
namespace {

struct InputFolder {
  std::filesystem::path path;
  std::string instance;
};

// "crashes.2025-01-31-12:00:00", or "crashes_20250131120000" in builds with simple file names.
bool is_dated(std::string_view name, std::string_view stem) {
  if (!name.starts_with(stem) || name.size() < stem.size() + 2) return false;
  const char mark = name[stem.size()];
  return mark == '.' || (mark == '_' && std::isdigit(static_cast<uint8_t>(name[stem.size() + 1])));
}

std::vector<InputFolder> input_folders(const Campaign& campaign, std::string_view stem) {
  std::vector<InputFolder> folders;
  const auto add = [&](const std::filesystem::path& path, const std::string& instance) {
    std::error_code absent;
    if (std::filesystem::is_directory(path, absent)) folders.push_back({path, instance});
  };
  if (campaign.kind == Kind::kEnsemble) {
    add(campaign.folder / stem, "");
    return folders;
  }
  for (const Instance& instance : campaign.instances) {
    for (const auto& entry : list_folder(instance.folder)) {
      if (is_dated(entry.path().filename().native(), stem)) add(entry.path(), instance.name);
    }
    add(instance.folder / stem, instance.name);
  }
  return folders;
}

// Names look like "id:000003,sig:11,src:000000,time:2144,execs:3465,op:havoc". Archivers and other
// file systems turn the colons into underscores.
template <typename Number>
std::optional<Number> name_field(std::string_view name, std::string_view key) {
  for (const std::string_view field : split(name, ',')) {
    if (field.size() > key.size() && field.starts_with(key)) {
      return parse_number<Number>(field.substr(key.size() + 1));
    }
  }
  return std::nullopt;
}

std::vector<SavedInput> inputs_in(const std::vector<InputFolder>& folders) {
  std::vector<SavedInput> inputs;
  for (const InputFolder& folder : folders) {
    for (const auto& entry : list_folder(folder.path)) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.') || name == "README.txt") continue;
      std::error_code not_a_file;
      const uint64_t size = entry.file_size(not_a_file);
      if (not_a_file) continue;
      inputs.push_back({entry.path(), folder.instance, size, modified_ms(entry.path()).value_or(0),
                        name_field<uint64_t>(name, "time"), name_field<int>(name, "sig")});
    }
  }
  return inputs;
}

// An ensemble names its files by their contents, and lists where each came from.
void add_origins(const std::filesystem::path& out, store::Kind kind,
                 std::vector<SavedInput>& inputs) {
  std::unordered_map<uint64_t, SavedInput*> by_hash;
  for (SavedInput& input : inputs) {
    const auto hash = store::hash_in_name(input.path.filename().native());
    if (hash) by_hash[*hash] = &input;
  }
  store::InputReader reader(out);
  for (store::InputRecord record; !by_hash.empty() && reader.next(record);) {
    const auto found = by_hash.find(record.hash);
    if (record.kind != kind || found == by_hash.end()) continue;
    found->second->instance = record.origin.instance;
    found->second->run_time_ms = record.origin.time_ms;
    by_hash.erase(found);
  }
}

std::vector<SavedInput> shared_inputs(const Campaign& campaign, store::Kind kind) {
  std::vector<SavedInput> inputs;
  const int64_t start_ms = campaign.share->start_unix_ms();
  for (const share::Unpacked& input : campaign.share->unpack(shared_name(campaign), kind)) {
    inputs.push_back({input.file, input.node, input.size, input.unix_ms,
                      std::max<int64_t>(input.unix_ms - start_ms, 0)});
  }
  std::ranges::sort(inputs, {}, &SavedInput::path);
  return inputs;
}

std::vector<SavedInput> saved_inputs(const Campaign& campaign, store::Kind kind) {
  if (campaign.share) return shared_inputs(campaign, kind);
  const bool is_ensemble = campaign.kind == Kind::kEnsemble;
  const std::string_view stem = kind == store::Kind::kCorpus && !is_ensemble
                                    ? "queue"
                                    : store::kKindFolders[static_cast<size_t>(kind)];
  std::vector<SavedInput> inputs = inputs_in(input_folders(campaign, stem));
  if (is_ensemble) add_origins(campaign.folder, kind, inputs);
  return inputs;
}

}  // namespace

std::vector<SavedInput> saved_crashes(const Campaign& campaign) {
  return saved_inputs(campaign, store::Kind::kCrash);
}

std::vector<SavedInput> saved_hangs(const Campaign& campaign) {
  return saved_inputs(campaign, store::Kind::kHang);
}

std::vector<SavedInput> saved_corpus(const Campaign& campaign) {
  return saved_inputs(campaign, store::Kind::kCorpus);
}

}  // namespace adarare::campaign
