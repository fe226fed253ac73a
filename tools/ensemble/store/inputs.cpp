#include "tools/ensemble/store/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "libadarare/support/text.h"
#include "tools/ensemble/store/folder.h"

namespace adarare::store {
namespace {

enum InputColumn : uint8_t { kTime, kEngine, kInstance, kDispatch, kFolder, kName };

std::string name_of_hash(uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace

std::filesystem::path input_path(const std::filesystem::path& out, Kind kind, uint64_t hash) {
  return out / kKindFolders[static_cast<size_t>(kind)] / name_of_hash(hash);
}

std::optional<uint64_t> hash_in_name(std::string_view name) {
  uint64_t hash = 0;
  std::from_chars(name.data(), name.data() + name.size(), hash, 16);
  return name == name_of_hash(hash) ? std::optional(hash) : std::nullopt;
}

InputReader::InputReader(const std::filesystem::path& out) : table_(out / kInputsFile) {
  if (table_.columns().empty()) return;
  for (const std::string_view name : split(kInputsHeader, ',')) {
    cells_.push_back(table_.column(name));
  }
}

bool InputReader::next(InputRecord& record) {
  if (!table_.next()) return false;
  std::string text;
  table_.read(cells_[kName], text);
  const std::optional<uint64_t> hash = hash_in_name(text);
  if (!hash && table_.may_be_cut()) return false;
  if (!hash) table_.reject(cells_[kName]);
  record.hash = *hash;

  table_.read(cells_[kFolder], text);
  const auto* folder = std::find(kKindFolders.begin(), kKindFolders.end(), text);
  if (folder == kKindFolders.end()) table_.reject(cells_[kFolder]);
  record.kind = static_cast<Kind>(folder - kKindFolders.begin());

  table_.read(cells_[kTime], record.origin.time_ms);
  table_.read(cells_[kEngine], record.origin.engine);
  table_.read(cells_[kInstance], record.origin.instance);
  table_.read(cells_[kDispatch], record.origin.dispatch);
  return true;
}

std::string inputs_row(const InputRecord& record) {
  const Origin& origin = record.origin;
  return fmt::format("{},{},{},{},{},{}", origin.time_ms, origin.engine, origin.instance,
                     origin.dispatch, kKindFolders[static_cast<size_t>(record.kind)],
                     name_of_hash(record.hash));
}

}  // namespace adarare::store
