// Each engine's instances: started on demand, reused between turns, replaced when they fail.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "tools/ensemble/dispatch/store.h"
#include "tools/ensemble/engines/instance.h"
#include "tools/ensemble/scheduling/turn.h"

namespace adarare::dispatch {

// Tells the user one sentence.
using Say = std::function<void(const std::string&)>;

// An instance, and how much of the corpus it has had.
struct Member {
  size_t engine = 0;
  std::filesystem::path folder;
  std::unique_ptr<engines::EngineInstance> instance;
  size_t next_import = 0;
  std::unordered_set<size_t> found;  // Positions that it must not be handed, having found them.
  size_t failures_when_sound = 0;    // Its engine's, when it was made or last parked.

  // What the corpus has gained from others since the last call.
  std::vector<std::filesystem::path> take_imports(const Store& store);
};

// Once all of an instance's inputs are in the store, its folder is marked, and a resume skips it.
void mark_collected(const std::filesystem::path& folder);
bool is_collected(const std::filesystem::path& folder);

// Room for each engine's share of the workers to swing widely, so that few instances are ever
// ended.
constexpr size_t default_instance_limit(size_t workers, size_t engines) {
  return 2 * workers + 4 * engines;
}

class Pools {
 public:
  // An engine is retired at this many failures in a row. So many sound turns break the row.
  static constexpr size_t kFailuresToRetire = 3;
  static constexpr size_t kTurnsToRecover = 10;

  // A null engine is one that only earlier runs had. `limit` bounds all instances together, and is
  // at least the number of workers.
  Pools(const std::filesystem::path& out, const std::vector<const engines::Engine*>& engines,
        size_t limit, Say say);

  // The engine's most recently used instance, which has the least to import, or else a new one.
  Member take(size_t engine);

  // Ends an instance that was just taken, and takes another of its engine.
  void replace(Member& member);

  // After a turn, once its inputs are in the store.
  void give_back(Member member, bool has_failed);

  // Ends every parked instance.
  void close();

  const std::vector<scheduling::EngineState>& states() const { return states_; }
  bool any_available() const;
  bool is_retired(size_t engine) const;
  size_t instances(size_t engine) const;

 private:
  struct Pool {
    const engines::Engine* engine = nullptr;
    std::vector<Member> parked;  // the least recently used first
    size_t failures = 0;
    size_t failures_in_a_row = 0;
    size_t sound_turns = 0;  // since the last failure
  };

  void make_room();
  void count_failure(const Member& member);
  void dismiss(Member& member);
  void dismiss_parked(Pool& pool);

  std::filesystem::path folder_;
  size_t limit_;
  Say say_;
  std::vector<Pool> pools_;
  std::vector<scheduling::EngineState> states_;
  size_t living_ = 0;
  uint64_t last_number_ = 0;
};

}  // namespace adarare::dispatch
