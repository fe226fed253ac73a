// A whole share folder, as the commands that show results see it. Each input counts once, however
// many packs hold it. Files that are skipped are named on standard error.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "libadarare/support/scratch_folder.h"
#include "tools/ensemble/share/heartbeat.h"

namespace adarare::share {

using Counts = std::array<uint64_t, store::kKindFolders.size()>;  // Of inputs, by their kind.

struct HarnessTotals {
  Counts inputs{};
  std::map<std::string, Counts> finds;       // What each node was the first to publish.
  std::map<int64_t, uint64_t> corpus_dates;  // How many were first published at each date.
  // For each build, the date at which each edge was first published.
  std::map<uint64_t, std::map<uint32_t, int64_t>> edges;
};

struct Unpacked {
  std::filesystem::path file;
  uint64_t size = 0;
  std::string node;  // The first to publish it.
  int64_t unix_ms = 0;
};

class View {
 public:
  // Reads the heartbeats and the packs' indexes. Throws Error if it is no share folder.
  explicit View(const std::filesystem::path& folder);

  const Identity& identity() const { return identity_; }
  const std::vector<Heartbeat>& runs() const { return runs_; }  // The latest last.
  const std::map<std::string, HarnessTotals>& harnesses() const { return harnesses_; }
  int64_t start_unix_ms() const { return start_unix_ms_; }

  // Builds number their edges differently, so they cannot be added up. These are of the build that
  // the latest run has, or else of that with the most.
  const std::map<uint32_t, int64_t>& edges_of(const std::string& harness) const;

  // The latest run whose program for the harness is on this machine, or else the latest at all.
  struct Example {
    const Heartbeat* run;
    const HarnessRecord* record;
  };
  std::optional<Example> example_of(const std::string& harness) const;

  // Where a harness's crashes/ and hangs/ are unpacked, and its results are stored.
  std::filesystem::path folder_of(const std::string& harness) const;

  // Gives each input a file. Crashes and hangs go into the share folder, where a report can point
  // to them. The corpus, and all of a folder that is not to be written, last as long as this view.
  const std::vector<Unpacked>& unpack(const std::string& harness, Kind kind);
  void leave_untouched() { may_write_ = false; }

 private:
  using ByHarness = std::map<std::string, std::vector<Unpacked>>;

  void read_packs();
  bool belongs(const Source& source) const;
  ByHarness unpack_all(Kind kind);

  Identity identity_;
  Reader reader_;
  bool may_write_;
  std::vector<Heartbeat> runs_;
  std::map<std::string, HarnessTotals> harnesses_;
  int64_t start_unix_ms_;
  std::map<Kind, ByHarness> unpacked_;
  std::optional<ScratchFolder> scratch_;
};

}  // namespace adarare::share
