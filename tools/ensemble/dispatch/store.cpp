#include "tools/ensemble/dispatch/store.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "libadarare/support/error.h"
#include "libadarare/support/hash.h"
#include "tools/ensemble/store/folder.h"

namespace adarare::dispatch {
namespace {

// Outside the folders of inputs, so that whoever lists those sees only whole files.
constexpr const char* kDraftFile = ".carol_draft";

// A power cut can keep a file's name and its row, and lose its contents. A file that cannot be read
// is reported by whoever needs it.
bool is_damaged(const std::filesystem::path& file, uint64_t hash) {
  try {
    return is_plain_file(file) && hash_file(file) != hash;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Store::Store(const std::filesystem::path& out, bool keeps_news)
    : out_(out), keeps_news_(keeps_news), list_(out / store::kInputsFile, store::kInputsHeader) {
  std::array unlisted = {scan_folder(Kind::kCorpus), scan_folder(Kind::kCrash),
                         scan_folder(Kind::kHang)};
  store::InputReader reader(out);
  for (store::InputRecord record; reader.next(record);) {
    if (unlisted[static_cast<size_t>(record.kind)].erase(record.hash) > 0) enter(record);
  }
  list_.publish();
  take_newcomers();  // These are among the strays.
  for (const Kind kind : {Kind::kCorpus, Kind::kCrash, Kind::kHang}) {
    for (const uint64_t hash : unlisted[static_cast<size_t>(kind)]) {
      strays_.push_back({kind, store::input_path(out, kind, hash)});
    }
  }
}

bool Store::add(Kind kind, std::string_view contents, const Origin& origin) {
  const uint64_t hash = hash_bytes(contents);
  if (shelf(kind).positions.contains(hash)) return false;
  const std::filesystem::path draft = out_ / kDraftFile;
  const std::filesystem::path file = store::input_path(out_, kind, hash);
  FileDescriptor written = create_file(draft);
  if (!write_all(written, contents) || !written.close() ||
      rename(draft.c_str(), file.c_str()) != 0) {
    throw Error("cannot write {}: {}. Mend that and run the command again; no input is lost.",
                file.string(), std::strerror(errno));
  }
  unsynced_.push_back(file);
  enter({kind, hash, origin});
  return true;
}

void Store::add_news(store::News news) {
  if (keeps_news_) news_.push_back(std::move(news));
}

std::optional<size_t> Store::position_of(uint64_t hash) const {
  const auto& positions = shelf(Kind::kCorpus).positions;
  const auto found = positions.find(hash);
  return found == positions.end() ? std::nullopt : std::optional(found->second);
}

std::filesystem::path Store::path_at(size_t position) const {
  return store::input_path(out_, Kind::kCorpus, corpus_[position].hash);
}

void Store::note_run_time(uint64_t hash, int64_t run_ms) {
  constexpr size_t kMostKept = 4;  // Each is timed once, so a busy moment can make one look slow.
  const std::optional<size_t> position = position_of(hash);
  if (!position || !corpus_[*position].is_seed) return;
  slowest_seeds_.emplace(run_ms, *position);
  if (slowest_seeds_.size() > kMostKept) slowest_seeds_.erase(slowest_seeds_.begin());
}

std::vector<std::filesystem::path> Store::take_newcomers() {
  std::vector<std::filesystem::path> files;
  std::error_code gone;
  const auto folder = out_ / store::kKindFolders[static_cast<size_t>(Kind::kCorpus)];
  for (const auto& entry : std::filesystem::directory_iterator(folder, gone)) {
    const std::string name = entry.path().filename();
    const std::optional<uint64_t> hash = store::hash_in_name(name);
    if ((hash && position_of(*hash)) || name.starts_with('.')) continue;
    if (!entry.is_regular_file(gone)) continue;
    const std::pair version(entry.last_write_time(gone), entry.file_size(gone));
    if (std::exchange(newcomers_[name], version) != version) files.push_back(entry);
  }
  std::sort(files.begin(), files.end());
  return files;
}

uint64_t Store::count(Kind kind, const std::string& engine) const {
  const auto found = shelf(kind).counts.find(engine);
  return found == shelf(kind).counts.end() ? 0 : found->second;
}

std::unordered_set<uint64_t> Store::scan_folder(Kind kind) {
  const auto folder = out_ / store::kKindFolders[static_cast<size_t>(kind)];
  std::filesystem::create_directories(folder);
  std::unordered_set<uint64_t> hashes;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const auto hash = store::hash_in_name(entry.path().filename().native());
    if (hash && !is_damaged(entry, *hash)) {
      hashes.insert(*hash);
    } else if (hash && entry.file_size() == 0) {
      std::filesystem::remove(entry);
    } else if (hash || (kind == Kind::kCorpus && entry.is_regular_file())) {
      strays_.push_back({Kind::kCorpus, entry.path()});  // Only a replay can tell what it is.
    }
  }
  return hashes;
}

void Store::enter(const store::InputRecord& record) {
  list_.append(store::inputs_row(record));
  const Origin& origin = record.origin;
  Shelf& own = shelves_[static_cast<size_t>(record.kind)];
  own.positions.emplace(record.hash, own.positions.size());
  ++own.counts[origin.engine];
  if (record.kind == Kind::kCorpus) {
    corpus_.push_back({record.hash, origin.dispatch, origin.time_ms, origin.engine.empty()});
  } else {
    add_news({record.kind, record.hash});
  }
  last_dispatch_ = std::max(last_dispatch_, origin.dispatch);
  last_time_ms_ = std::max(last_time_ms_, origin.time_ms);
}

}  // namespace adarare::dispatch
