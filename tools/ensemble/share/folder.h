// A share folder: where the nodes of one campaign meet. docs/cluster.md describes the format.
//
// Every file in it has a name that one process alone uses, appears by a rename, and never changes.
// So nothing needs a lock or a clock, and copies of the folder can be merged file by file.
//
// This header has the folder's marker and its names. A pack.h holds inputs, and a heartbeat.h a
// node's figures. exchange.h reads and writes them for one node, in the thread of node.h, and now
// and then does a compaction.h. view.h reads the whole folder for the commands that show results.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "tools/ensemble/share/pack.h"

namespace adarare::share {

constexpr const char* kMarkerFile = ".adarare_share.json";
constexpr std::string_view kDraftPrefix = ".draft-";

// Tells the user one sentence.
using Say = std::function<void(const std::string&)>;

// What a campaign fuzzes, in terms that outlast a rebuild.
struct Identity {
  bool is_project = false;
  std::vector<std::string> harnesses;  // An ensemble has one: its target's file name.
  std::vector<uint64_t> functions;     // Of the first harness: the hashes of their names, in order.
};

// For a folder that can never serve, as opposed to one that is out of reach for now.
struct Refusal : Error {
  using Error::Error;
};

bool is_share(const std::filesystem::path& folder);

// Throws Refusal if the marker is damaged or newer.
Identity read_identity(const std::filesystem::path& folder);

// Throws Refusal for the folder of another target or of a stranger, and Error if it is out of
// reach. With `may_create`, a new or empty folder is made this target's. Its parent must exist,
// because an absent one is more likely a missing mount.
void join_folder(const std::filesystem::path& folder, const Identity& own, bool may_create);

// The files of one kind. Each is called RUN-NUMBER.EXTENSION.
struct Shelf {
  const char* folder;
  std::string_view extension;
};

constexpr Shelf kPacks = {"packs", ".pack"};
constexpr Shelf kHeartbeats = {"nodes", ".json"};

struct FileName {
  uint64_t run = 0;  // Random, and new for each process that writes.
  uint64_t number = 0;
};

std::optional<FileName> parse_name(const Shelf& shelf, std::string_view name);

// Names and writes the files of one process.
class Publisher {
 public:
  explicit Publisher(std::filesystem::path folder);

  // Returns the new file, which is whole and on the disk. Throws Error.
  std::filesystem::path publish(const Shelf& shelf, std::string_view contents);

  uint64_t run() const { return run_; }

  // The time on the clock that dates the folder's files, which all its nodes thus agree on. Until
  // the first file is written, it is this machine's.
  int64_t unix_ms() const;

 private:
  std::filesystem::path folder_;
  uint64_t run_;
  uint64_t number_ = 0;
  int64_t clock_offset_ms_ = 0;
};

// Reads the folder's files, and warns once of each that it must skip.
class Reader {
 public:
  Reader(std::filesystem::path folder, Say warn);

  const std::filesystem::path& folder() const { return folder_; }

  // The well-named files, in order. Throws Error if the shelf cannot be listed.
  std::vector<std::string> list(const Shelf& shelf);

  void skip(const Shelf& shelf, const std::string& name, std::string_view reason);

  // Calls `visit` for each item of the pack. Returns false if the pack has vanished or is not
  // sound, and goes on past an item whose contents are not.
  using Visit = std::function<void(const Pack&, const Source&, const Item&)>;
  bool read(const std::string& name, const Visit& visit);

  // Likewise for every pack, even while others compact them. An item may come more than once.
  void read_all(const Visit& visit);

 private:
  std::filesystem::path folder_;
  Say warn_;
  std::set<std::string> warned_;
};

// Keys by which to remember what a folder holds. They collide as seldom as hashes do.
uint64_t input_key(const std::string& harness, Kind kind, uint64_t hash);
// Add a feature or an edge to it.
uint64_t build_key(const Source& source);

}  // namespace adarare::share
