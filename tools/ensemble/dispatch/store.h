// The inputs that all engines share, each stored once under the hash of its contents.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "tools/ensemble/store/inputs.h"
#include "tools/ensemble/store/news.h"
#include "tools/ensemble/store/table_writer.h"

namespace adarare::dispatch {

using store::Kind;
using store::Origin;

// The corpus only grows, so a position in it marks all that came before. Contents stay on disk.
class Store {
 public:
  struct Entry {
    uint64_t hash = 0;
    uint64_t dispatch = 0;
    int64_t time_ms = 0;
    bool is_seed = false;
  };

  struct Stray {
    Kind kind;
    std::filesystem::path file;
  };

  // Takes up what `out` already holds, and forgets inputs whose files were deleted or damaged.
  explicit Store(const std::filesystem::path& out, bool keeps_news = false);

  // False if that kind already holds the input. A kill never leaves a partial file.
  bool add(Kind kind, std::string_view contents, const Origin& origin);

  // The files that add() has written since the last call.
  std::vector<std::filesystem::path> take_unsynced() { return std::exchange(unsynced_, {}); }
  void close() { list_.close(); }

  // For other machines. Every crash and hang is news by itself, also one of an earlier run.
  void add_news(store::News news);
  std::vector<store::News> take_news() { return std::exchange(news_, {}); }

  std::optional<size_t> position_of(uint64_t hash) const;
  const std::vector<Entry>& corpus() const { return corpus_; }
  std::filesystem::path path_at(size_t position) const;

  // The positions of the few seeds that ran longest, by their milliseconds.
  const std::multimap<int64_t, size_t>& slowest_seeds() const { return slowest_seeds_; }
  void note_run_time(uint64_t hash, int64_t run_ms);

  uint64_t count(Kind kind) const { return shelf(kind).positions.size(); }
  uint64_t count(Kind kind, const std::string& engine) const;

  // Files that were in the folders but not in the list, because a kill came between or a user added
  // them, and files that do not hold what their names say.
  const std::vector<Stray>& strays() const { return strays_; }

  // The files that others have put in the corpus's folder, or changed there, since the last call or
  // the start. Hidden ones are left out, because programs that copy use them as drafts.
  std::vector<std::filesystem::path> take_newcomers();

  uint64_t last_dispatch() const { return last_dispatch_; }
  int64_t last_time_ms() const { return last_time_ms_; }

 private:
  struct Shelf {
    std::unordered_map<uint64_t, size_t> positions;  // by hash
    std::map<std::string, uint64_t> counts;          // by engine
  };

  const Shelf& shelf(Kind kind) const { return shelves_[static_cast<size_t>(kind)]; }
  std::unordered_set<uint64_t> scan_folder(Kind kind);
  void enter(const store::InputRecord& record);

  std::filesystem::path out_;
  bool keeps_news_;
  std::vector<store::News> news_;
  store::TableWriter list_;
  std::array<Shelf, store::kKindFolders.size()> shelves_;
  std::vector<Entry> corpus_;
  std::multimap<int64_t, size_t> slowest_seeds_;
  std::vector<Stray> strays_;
  // The date and the size of each newcomer so far.
  std::map<std::string, std::pair<std::filesystem::file_time_type, uintmax_t>> newcomers_;
  std::vector<std::filesystem::path> unsynced_;
  uint64_t last_dispatch_ = 0;
  int64_t last_time_ms_ = 0;
};

}  // namespace adarare::dispatch
