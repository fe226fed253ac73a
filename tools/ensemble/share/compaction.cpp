#include "tools/ensemble/share/compaction.h"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "libadarare/support/dates.h"
#include "tools/ensemble/share/holdings.h"

namespace adarare::share {
namespace {

constexpr uint64_t kLargePack = 2 << 20;

class Merger {
 public:
  Merger(Reader& reader, Publisher& publisher) : reader_(reader), publisher_(publisher) {}

  // A copy of the folder can bring back packs that were merged long ago. Their items are dropped
  // only if a large pack's copy can be read.
  void note_repeats(const std::string& large, const std::unordered_set<uint64_t>& small_inputs) {
    reader_.read(large, [&](const Pack& pack, const Source& source, const Item& item) {
      if (!small_inputs.contains(input_key(source.harness, item.kind, item.hash))) return;
      pack.contents(item);
      kept_.add(source, item);
    });
  }

  void take(const std::string& small) {
    const auto copy = [&](const Pack& pack, const Source& source, const Item& item) {
      const std::string contents = pack.contents(item);
      if (kept_.add(source, item)) merged_.add(source, item, contents);
    };
    if (reader_.read(small, copy)) taken_.push_back(small);
    if (merged_.is_full()) flush();
  }

  void flush() {
    if (!merged_.is_empty()) {
      publisher_.publish(kPacks, std::exchange(merged_, {}).bytes());
      ++done_.written;
    }
    for (const std::string& name : std::exchange(taken_, {})) {
      done_.removed += unlink((reader_.folder() / kPacks.folder / name).c_str()) == 0 ? 1 : 0;
    }
  }

  Compaction done() const { return done_; }

 private:
  Reader& reader_;
  Publisher& publisher_;
  Holdings kept_;
  PackWriter merged_;
  std::vector<std::string> taken_;
  Compaction done_;
};

// A copy of the folder brings these back too.
void remove_replaced_heartbeats(Reader& reader) {
  std::map<uint64_t, std::map<uint64_t, std::string>> runs;
  for (const std::string& name : reader.list(kHeartbeats)) {
    const FileName parsed = parse_name(kHeartbeats, name).value();
    runs[parsed.run][parsed.number] = name;
  }
  for (auto& [run, names] : runs) {
    names.erase(std::prev(names.end()));
    for (const auto& [number, name] : names) {
      unlink((reader.folder() / kHeartbeats.folder / name).c_str());
    }
  }
}

// Should a wrong clock take a live draft for an old one, its writer only has to try again.
void remove_old_drafts(const std::filesystem::path& folder, int64_t now_ms) {
  constexpr int64_t kOldMs = 3'600'000;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (!entry.path().filename().native().starts_with(kDraftPrefix)) continue;
    if (modified_ms(entry.path()).value_or(now_ms) < now_ms - kOldMs) unlink(entry.path().c_str());
  }
}

}  // namespace

Compaction compact(Reader& reader, Publisher& publisher, const std::function<void()>& on_pack) {
  std::vector<std::string> large;
  std::vector<std::string> small;
  std::unordered_set<uint64_t> small_inputs;
  // A pack that is not sound gives nothing, or each compaction would copy the rest of it again.
  const auto check = [&](const Pack& pack, const Source& source, const Item& item) {
    pack.contents(item);
    small_inputs.insert(input_key(source.harness, item.kind, item.hash));
  };
  for (const std::string& name : reader.list(kPacks)) {
    on_pack();
    std::error_code vanished;  // It then counts as large, and reading it gives nothing.
    if (file_size(reader.folder() / kPacks.folder / name, vanished) >= kLargePack) {
      large.push_back(name);
    } else if (reader.read(name, check)) {
      small.push_back(name);
    }
  }
  Merger merger(reader, publisher);
  if (small.size() > 1) {
    for (const std::string& name : large) {
      on_pack();
      merger.note_repeats(name, small_inputs);
    }
    for (const std::string& name : small) {
      on_pack();
      merger.take(name);
    }
    merger.flush();
  }
  remove_replaced_heartbeats(reader);
  for (const Shelf& shelf : {kPacks, kHeartbeats}) {
    remove_old_drafts(reader.folder() / shelf.folder, publisher.unix_ms());
  }
  return merger.done();
}

}  // namespace adarare::share
