// One node's dealings with the share folder. Every call may wait for the folder without end, and
// throws Error if it fails; nothing is then lost, and the call can be repeated.
//
// One rule decides what is imported and what is published: an input counts if it has a feature
// that the folder was not known to hold for its build, or, having none, if its bytes are new. So a
// thousand nodes that find the same edge cost each reader one replay. An import from another build
// is published again if it adds to this one's features, which keeps each build's total exact.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "tools/ensemble/share/folder.h"
#include "tools/ensemble/share/heartbeat.h"
#include "tools/ensemble/share/holdings.h"

namespace adarare::share {

// Each node starts its count at random, so about this many packs are published between two
// compactions, however many nodes there are.
constexpr int kPacksForCompaction = 128;

// What one harness's ensemble has stored since its last offer.
struct Offer {
  std::string harness;
  uint64_t build = 0;
  std::filesystem::path out;  // Its folder, which has the contents.
  std::vector<store::News> news;
};

class Exchange {
 public:
  struct Hooks {
    Say warn;
    std::function<void(const std::string& harness, store::Import)> on_import;
    // Called before each pack is read or written. False leaves the unread ones for the next fetch.
    std::function<bool()> on_pack = [] { return true; };
  };

  // It imports only for `harnesses`.
  Exchange(const std::filesystem::path& folder, std::string node, std::set<std::string> harnesses,
           Hooks hooks);

  void add(Offer offer) { waiting_.push_back(std::move(offer)); }

  // Reads the packs that it has not read, and tries the unsound ones again.
  void fetch();

  // Fetch first, so that what others have published is left out.
  void publish();

  // Fills in the date.
  void beat(Heartbeat heartbeat);

  void compact_if_due();

 private:
  void notice_other_folder();
  void read_pack(const std::string& name);

  std::string node_;
  std::set<std::string> harnesses_;
  Hooks hooks_;
  Reader reader_;
  Publisher publisher_;
  Holdings held_;
  std::unordered_set<std::string> read_;  // The names of packs.
  std::vector<Offer> waiting_;
  std::vector<Offer> published_;
  std::filesystem::path heartbeat_;
  int packs_until_compaction_;
};

}  // namespace adarare::share
