#include "tools/ensemble/share/exchange.h"

#include <unistd.h>

#include <algorithm>

#include "libadarare/support/hash.h"
#include "tools/ensemble/share/compaction.h"

namespace adarare::share {
namespace {

// Nothing if the user has deleted or changed the file.
std::optional<std::string> stored_contents(const Offer& offer, const store::News& news) {
  const std::filesystem::path file = store::input_path(offer.out, news.kind, news.hash);
  if (!is_plain_file(file) || file_size(file) > kLargestItem) return std::nullopt;
  std::string contents = read_file(file, kLargestItem);
  if (hash_bytes(contents) != news.hash) return std::nullopt;
  return contents;
}

}  // namespace

Exchange::Exchange(const std::filesystem::path& folder, std::string node,
                   std::set<std::string> harnesses, Hooks hooks)
    : node_(std::move(node)),
      harnesses_(std::move(harnesses)),
      hooks_(std::move(hooks)),
      reader_(folder, hooks_.warn),
      publisher_(folder),
      packs_until_compaction_(1 + static_cast<int>(publisher_.run() % kPacksForCompaction)) {}

void Exchange::fetch() {
  notice_other_folder();
  // A listing that is made during a compaction can miss both a pack and its successor.
  const int listings = read_.empty() ? 2 : 1;
  for (int listing = 0; listing < listings; ++listing) {
    const std::vector<std::string> names = reader_.list(kPacks);
    std::erase_if(read_,
                  [&](const auto& name) { return !std::ranges::binary_search(names, name); });
    for (const std::string& name : names) {
      if (read_.contains(name)) continue;
      if (!hooks_.on_pack()) return;
      read_pack(name);
    }
  }
}

// Nobody else removes our latest heartbeat. Without it this is not the folder that we published
// to: a mount has come or gone, or an older copy has been put back.
void Exchange::notice_other_folder() {
  if (heartbeat_.empty() || exists(heartbeat_)) return;
  heartbeat_.clear();
  held_ = {};
  read_.clear();
  for (Offer& offer : std::exchange(published_, {})) waiting_.push_back(std::move(offer));
}

void Exchange::read_pack(const std::string& name) {
  const auto take = [&](const Pack& pack, const Source& source, const Item& item) {
    if (!held_.lacks(source, item) || !harnesses_.contains(source.harness)) return;
    hooks_.on_import(source.harness, {item.kind, source.node, pack.contents(item)});
    held_.add(source, item);
  };
  if (reader_.read(name, take)) read_.insert(name);
}

void Exchange::publish() {
  PackWriter pack;
  Holdings packed;
  std::vector<Offer> sent;
  const auto send = [&] {
    hooks_.on_pack();
    read_.insert(publisher_.publish(kPacks, std::exchange(pack, {}).bytes()).filename());
    --packs_until_compaction_;
    held_.add(std::exchange(packed, {}));
    for (Offer& offer : std::exchange(sent, {})) published_.push_back(std::move(offer));
  };
  const int64_t unix_ms = publisher_.unix_ms();
  for (const Offer& offer : waiting_) {
    const Source source{offer.harness, node_, offer.build, unix_ms};
    for (const store::News& news : offer.news) {
      const Item item{.kind = news.kind, .hash = news.hash, .features = news.features};
      if (!held_.lacks(source, item) || !packed.lacks(source, item)) continue;
      const std::optional<std::string> contents = stored_contents(offer, news);
      if (!contents) continue;
      pack.add(source, item, *contents);
      packed.add(source, item);
      if (sent.empty() || sent.back().harness != offer.harness ||
          sent.back().build != offer.build) {
        sent.push_back({offer.harness, offer.build, offer.out});
      }
      sent.back().news.push_back(news);
      if (pack.is_full()) send();
    }
  }
  if (!pack.is_empty()) send();
  waiting_.clear();
}

void Exchange::beat(Heartbeat heartbeat) {
  // The first one also reads the folder's clock, so it is written twice.
  for (int times = heartbeat_.empty() ? 2 : 1; times > 0; --times) {
    heartbeat.unix_ms = publisher_.unix_ms();
    const std::filesystem::path last =
        std::exchange(heartbeat_, publisher_.publish(kHeartbeats, heartbeat_text(heartbeat)));
    if (!last.empty()) unlink(last.c_str());
  }
}

void Exchange::compact_if_due() {
  if (packs_until_compaction_ > 0) return;
  packs_until_compaction_ = kPacksForCompaction;
  compact(reader_, publisher_, hooks_.on_pack);
}

}  // namespace adarare::share
