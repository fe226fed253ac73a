#include "tools/ensemble/share/folder.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <random>

#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/json.h"
#include "libadarare/support/text.h"

namespace adarare::share {
namespace {

namespace fs = std::filesystem;

constexpr int kShareFormat = 1;
constexpr size_t kLargestMarker = 16 << 20;
// The marker has the first so many, which are a random sample.
constexpr size_t kFunctionsInMarker = 64;

uint64_t random_run() {
  std::random_device random;
  return uint64_t{random()} << 32 | random();
}

std::string file_name(const Shelf& shelf, FileName name) {
  return fmt::format("{:016x}-{}{}", name.run, name.number, shelf.extension);
}

// rsync hides a file that it is copying, as we do, and rclone marks it.
bool is_draft(std::string_view name) { return name.starts_with('.') || name.ends_with(".partial"); }

void write_whole(const fs::path& file, std::string_view contents) {
  const fs::path draft = file.parent_path() / fmt::format("{}{:016x}", kDraftPrefix, random_run());
  replace_file(file, contents, Survives::kPowerCut, draft);
}

void make_folder(const fs::path& folder) {
  if (mkdir(folder.c_str(), 0777) == 0 || errno == EEXIST) return;
  throw Error("cannot create {}: {}", folder.string(), std::strerror(errno));
}

void create_marker(const fs::path& folder, Identity own) {
  make_folder(folder);
  if (!is_directory(folder)) {
    throw Refusal("{} is not a folder. Share through a new or empty one.", folder.string());
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    // Another node may be starting too, or a copy may be under way.
    if (is_draft(name) || name == kPacks.folder || name == kHeartbeats.folder ||
        name == "lost+found" || is_share(folder)) {
      continue;
    }
    throw Refusal("{} holds {}, and is not a share folder. Share through a new or empty one.",
                  folder.string(), printable(name));
  }
  if (is_share(folder)) return;
  own.functions.resize(std::min(own.functions.size(), kFunctionsInMarker));
  write_whole(folder / kMarkerFile, json_text({{"format", kShareFormat},
                                               {"kind", own.is_project ? "project" : "ensemble"},
                                               {"harnesses", own.harnesses},
                                               {"functions", own.functions}}));
}

// Inlining can leave two builds of a small program with no function in common. Harnesses call
// their entry points alike, so a function or two in common say nothing.
bool may_be_one_program(const Identity& stored, const Identity& own) {
  constexpr size_t kEnoughToJudge = 16;
  constexpr size_t kCommonToAll = 3;
  if (stored.harnesses.front() != own.harnesses.front()) return true;
  if (std::min(stored.functions.size(), own.functions.size()) < kEnoughToJudge) return true;
  const auto is_own = [&](uint64_t each) {
    return std::ranges::binary_search(own.functions, each);
  };
  const size_t common = std::ranges::count_if(stored.functions, is_own);
  // Of a much larger program, the sample is too thin to expect a match in it.
  const auto comparable =
      std::ranges::upper_bound(own.functions, stored.functions.back()) - own.functions.begin();
  return common > kCommonToAll || static_cast<size_t>(comparable) < kEnoughToJudge;
}

void check_identity(const fs::path& folder, const Identity& stored, const Identity& own) {
  const bool has_common_name =
      std::ranges::find_first_of(own.harnesses, stored.harnesses) != own.harnesses.end();
  const bool is_like = stored.is_project == own.is_project && has_common_name;
  if (is_like && may_be_one_program(stored, own)) return;
  throw Refusal(
      "{} is the share folder of {} {}. For another target, share through another folder.",
      folder.string(),
      is_like             ? "a different program that is also called"
      : stored.is_project ? "a project with"
                          : "the target",
      stored.harnesses.front());
}

}  // namespace

bool is_share(const fs::path& folder) { return is_plain_file(folder / kMarkerFile); }

Identity read_identity(const fs::path& folder) {
  const fs::path file = folder / kMarkerFile;
  const std::string text = decode_text(read_file(file, kLargestMarker));
  try {
    const Json json = Json::parse(text);
    if (json.at("format").get<int>() > kShareFormat) {
      throw Refusal("{} is in a newer format. Use a later AdaRare.", folder.string());
    }
    Identity identity{json.at("kind") == "project",
                      json.at("harnesses").get<std::vector<std::string>>(),
                      json.at("functions").get<std::vector<uint64_t>>()};
    if (!identity.harnesses.empty() && std::ranges::all_of(identity.harnesses, is_harness_name)) {
      return identity;
    }
  } catch (const Json::exception&) {  // NOLINT(bugprone-empty-catch): reported below
  }
  throw Refusal("{} is damaged. Copy it from a new share folder of the same target.",
                file.string());
}

void join_folder(const fs::path& folder, const Identity& own, bool may_create) {
  if (may_create && !is_share(folder)) create_marker(folder, own);
  check_identity(folder, read_identity(folder), own);
}

std::optional<FileName> parse_name(const Shelf& shelf, std::string_view name) {
  FileName parsed;
  const char* end = name.data() + name.size();
  const char* dash = std::from_chars(name.data(), end, parsed.run, 16).ptr;
  if (dash != end) std::from_chars(dash + 1, end, parsed.number);
  return name == file_name(shelf, parsed) ? std::optional(parsed) : std::nullopt;
}

Publisher::Publisher(fs::path folder) : folder_(std::move(folder)), run_(random_run()) {}

fs::path Publisher::publish(const Shelf& shelf, std::string_view contents) {
  make_folder(folder_ / shelf.folder);  // Not every copy keeps an empty one.
  fs::path file = folder_ / shelf.folder / file_name(shelf, {run_, ++number_});
  const int64_t own_ms = unix_ms_now();
  write_whole(file, contents);
  // A smaller difference is the time that writing took.
  constexpr int64_t kLeastOffsetMs = 5000;
  const int64_t offset_ms = modified_ms(file).value_or(own_ms) - own_ms;
  clock_offset_ms_ = std::abs(offset_ms) < kLeastOffsetMs ? 0 : offset_ms;
  return file;
}

int64_t Publisher::unix_ms() const {
  return std::max<int64_t>(unix_ms_now() + clock_offset_ms_, 0);
}

Reader::Reader(fs::path folder, Say warn) : folder_(std::move(folder)), warn_(std::move(warn)) {}

std::vector<std::string> Reader::list(const Shelf& shelf) {
  std::vector<std::string> names;
  std::error_code failure;
  fs::directory_iterator entry(folder_ / shelf.folder, failure);
  for (; entry != fs::directory_iterator(); entry.increment(failure)) {
    std::string name = entry->path().filename();
    if (parse_name(shelf, name)) {
      names.push_back(std::move(name));
    } else if (!is_draft(name)) {
      skip(shelf, name, "no node wrote it");
    }
  }
  if (failure && failure != std::errc::no_such_file_or_directory) {
    throw Error("cannot list {}: {}", (folder_ / shelf.folder).string(), failure.message());
  }
  std::ranges::sort(names);
  return names;
}

void Reader::skip(const Shelf& shelf, const std::string& name, std::string_view reason) {
  const std::string file = folder_ / shelf.folder / name;
  if (warned_.insert(file).second) warn_(printable(fmt::format("skipped {}: {}", file, reason)));
}

bool Reader::read(const std::string& name, const Visit& visit) try {
  bool is_whole = true;
  const Pack pack(folder_ / kPacks.folder / name);
  for (const Group& group : pack.groups()) {
    for (const Item& item : group.items) {
      try {
        visit(pack, group.source, item);
      } catch (const BadPack& fault) {
        skip(kPacks, name, fault.what());
        is_whole = false;
      }
    }
  }
  return is_whole;
} catch (const BadPack& fault) {
  skip(kPacks, name, fault.what());
  return false;
} catch (const Vanished&) {
  return false;
}

// A pack is removed only after its successor has appeared, so the next listing shows that.
void Reader::read_all(const Visit& visit) {
  constexpr int kMostListings = 8;  // Nodes may publish faster than we list.
  std::unordered_set<std::string> tried;
  for (int listings = 0; listings < kMostListings; ++listings) {
    const size_t before = tried.size();
    for (const std::string& name : list(kPacks)) {
      if (tried.insert(name).second) read(name, visit);
    }
    if (tried.size() == before) return;
  }
}

uint64_t input_key(const std::string& harness, Kind kind, uint64_t hash) {
  return (hash_bytes(harness) ^ hash) + static_cast<uint64_t>(kind);
}

uint64_t build_key(const Source& source) { return hash_bytes(source.harness) - source.build; }

}  // namespace adarare::share
