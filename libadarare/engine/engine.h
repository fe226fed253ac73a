// The engine: all of the library that does not depend on what runs the target.
//
//            campaign.h: every 5 s the controller picks an arm, which is a strategy
//                 |
//   seeds -> frontier -> stage -> executor -> Execution -> feedbacks -> seeds and edges
//
// An executor drives it. It adds the queue's files, calls start(), and from then on asks next() for
// inputs and reports every run to executed(), whoever made the input. The engine owns the two
// tables, the feedbacks and the search (search.h), and saves and restores them all. It reads no
// clock but the executor's, so its tests play the executor's part and need no AFL++.
#pragma once

#include <bitset>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/control/drought.h"
#include "libadarare/control/window.h"
#include "libadarare/engine/campaign.h"
#include "libadarare/engine/search.h"
#include "libadarare/feedback/minimal_cover.h"

namespace adarare::engine {

using exec::Bytes;
using exec::Execution;
using exec::SeedId;

// What the settings switch on. With neither of the first two there is no need for an engine.
struct Duties {
  explicit Duties(const config::Settings& settings);

  bool controls;  // the controller learns and logs
  bool searches;
  bool steers;  // the arms act

  bool mutates() const { return steers || searches; }
};

struct Setup {
  std::filesystem::path folder;
  config::Settings settings;
  mutate::Dictionary tokens;
  ProgramFacts program;
  uint64_t target = 0;  // a hash of the program
  audit::Inheritance earlier;
};

// An execution allocates only if it closes a window or is the run of a new seed.
class Engine {
 public:
  // Throws Error if the solver can get no shared memory.
  explicit Engine(Setup setup);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  // Saves the checkpoint.
  ~Engine();

  // Before any run is reported. The executor must last until the engine's last call.
  void attach(exec::Executor& executor);

  // A file of the queue. It is read the first time that it is named.
  SeedId add_seed(const char* file, const exec::Origin& origin = {.kind = exec::Origin::kImport});
  // The input of `run` has joined the queue as this file.
  void add_find(const char* file, Execution run);
  void set_disabled(SeedId seed, bool disabled);

  // The dry run is over. Its executions belong to no window.
  void start();
  bool has_started() const { return campaign_.has_value(); }

  // afl-fuzz's own mutants are of this seed from now on.
  void select(SeedId seed);
  SeedId selected() const { return selected_; }

  // A mutant by the search, or else plain havoc on `seed`, which is the selected one's contents.
  // Empty once the search's turn is over.
  exec::Input next(Bytes seed, Bytes donor, size_t max_size);
  // Gives `batch` inputs of the search for as long as they do not depend on each other's runs, and
  // it has room. Returns false, and gives none, once the search's turn is over.
  bool fill(exec::Batch& batch, size_t max_size);
  // Whether afl-fuzz's own mutants had better be dropped until our next turn.
  bool afl_is_overdue() const;
  // Returns whether it closed a window, which can take a while.
  bool executed(Execution run);
  // The progress of one run of AFL++'s CmpLog.
  void count_cmplog_gain(double gain) { window_.signals().add_comparisons(gain); }

  // The end of the name of a find that the search has just made.
  std::string describe(const exec::Origin& origin) const;

  // Neutral until the start, and in shadow mode.
  const control::Knobs& knobs() const { return knobs_; }
  // The arm, as afl-fuzz's screen shows it.
  const std::string& status() const { return status_; }
  // The seed's rarity as the power knob sees it.
  double relative_rarity(SeedId seed) const;
  // Of the last window that closed; zero before that.
  double mean_execution_seconds() const { return mean_execution_seconds_; }

  const config::Settings& settings() const { return settings_; }
  // A hash of the program.
  uint64_t target() const { return target_; }
  const Duties& duties() const { return duties_; }
  corpus::Seeds& seeds() { return seeds_; }
  const corpus::Edges& edges() const { return edges_; }
  feedback::MinimalCover& cover() { return cover_; }
  Search* search() { return search_.get(); }

 private:
  void restore_tables();
  void restore_components();
  void admit(SeedId seed);
  void profile(std::optional<SeedId> seed, const Execution& run, feedback::Signals& signals);
  bool is_disabled(Bytes donor) const;
  Bytes draw_donor();
  stages::Offer offer(Bytes donor, size_t max_size) const;
  void close_window(exec::Time now);
  void adopt_choice();
  // The stages for a plateau would take time from an aim.
  bool heeds_drought() const { return search_ && search_->aim() == nullptr; }
  void save_checkpoint() noexcept;

  std::filesystem::path folder_;
  config::Settings settings_;
  Duties duties_;
  bool measures_;
  uint64_t target_;
  audit::Inheritance earlier_;  // until the start
  Sections sections_;
  Random random_;
  uint64_t sampler_seed_;

  corpus::Seeds seeds_;
  std::bitset<1 << 16> disabled_sizes_;  // as of the start; it spares most donors a hash
  corpus::Edges edges_;
  feedback::MinimalCover cover_{seeds_};
  mutate::Havoc havoc_;
  std::unique_ptr<exec::Tracer> tracer_;
  std::unique_ptr<Search> search_;
  std::unique_ptr<feedback::Feedback> coverage_;
  std::unique_ptr<feedback::Feedback> rarity_;
  std::vector<feedback::Feedback*> feedbacks_;
  std::vector<corpus::Component*> components_;

  exec::Executor* executor_ = nullptr;
  std::optional<Campaign> campaign_;
  control::Window window_;
  control::Knobs knobs_;
  control::Drought drought_;
  std::string status_ = "starting";
  std::optional<int> arm_;         // that steers
  std::optional<int> makers_arm_;  // when the last input was made
  SeedId selected_ = 0;
  exec::Time now_;
  exec::Time next_checkpoint_;
  double mean_execution_seconds_ = 0;
};

}  // namespace adarare::engine
