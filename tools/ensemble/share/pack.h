// A pack: inputs in one immutable file, behind an index that says what each adds. A reader can
// thus choose without reading them. docs/cluster.md gives the layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "tools/ensemble/store/news.h"

namespace adarare::share {

using store::Kind;

constexpr uint64_t kLargestPack = 256 << 20;
constexpr uint64_t kLargestIndex = 64 << 20;
constexpr uint64_t kLargestItem = 64 << 20;

struct Item {
  Kind kind = Kind::kCorpus;
  uint64_t hash = 0;
  uint32_t size = 0;
  std::vector<store::Feature> features;  // As in store::News.
  uint64_t offset = 0;                   // In the file. It is worked out, not stored.

  static auto fields(auto& self) {
    return std::tie(self.kind, self.hash, self.size, self.features);
  }
};

// Who published some items, and for which program.
struct Source {
  std::string harness;  // Its name in a project, or else the target's file name.
  std::string node;
  uint64_t build = 0;  // hash_file() of the program whose edges the features are of.
  int64_t unix_ms = 0;

  bool operator==(const Source&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.harness, self.node, self.build, self.unix_ms);
  }
};

struct Group {
  Source source;
  std::vector<Item> items;

  static auto fields(auto& self) { return std::tie(self.source, self.items); }
};

// Letters, digits, '.', '_' and '-', up to 64 of them. Such a name needs no quoting in any table.
bool is_node_name(std::string_view name);

// A printable relative path that leads nowhere above its start.
bool is_harness_name(const std::string& name);

// Small enough that sums and products of a few cannot overflow.
constexpr bool is_time(int64_t ms) { return ms >= 0 && ms < int64_t{1} << 48; }

class PackWriter {
 public:
  // `contents` has at most kLargestItem bytes. The item's size is taken from it.
  void add(const Source& source, Item item, std::string_view contents);

  bool is_empty() const { return groups_.empty(); }
  // One more item could then take the pack over a limit.
  bool is_full() const;

  std::string bytes() const;

 private:
  std::vector<Group> groups_;
  std::string contents_;
  uint64_t index_size_ = 0;  // roughly
};

// For a pack that is not there, which is no fault: compaction removes them at any time.
struct Vanished {};

// Its text is a reason that can follow the file's name.
struct BadPack : Error {
  using Error::Error;
};

// Trusts nothing in the file.
class Pack {
 public:
  // Reads the index. Throws Vanished or BadPack.
  explicit Pack(const std::filesystem::path& file);

  const std::vector<Group>& groups() const { return groups_; }

  // Throws as the constructor does, also if the contents do not have the item's hash.
  std::string contents(const Item& item) const;

 private:
  std::string read(uint64_t offset, uint64_t size) const;
  void place_items(uint64_t offset);

  FileDescriptor file_;
  uint64_t size_ = 0;
  std::vector<Group> groups_;
};

}  // namespace adarare::share
