// Decides which engine gets the next free core. It reads no clock and does no I/O.
//
// Only report() changes a scheduler. So a turn that is abandoned needs no notice, and to resume,
// make a new scheduler and report the finished turns again, in the same order. The rule and its
// options may differ from those that the turns were chosen under.
//
// It keeps a track_record.h for each engine, and leaves the rating to a rule.h.
// turn.h has the records that pass in and out.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "libadarare/support/random.h"
#include "tools/ensemble/scheduling/turn.h"

namespace adarare::scheduling {

inline constexpr std::array<std::string_view, 8> kSchedulerNames = {
    "carol", "phase", "bandfuzz", "autofz", "legion", "yield", "lead", "equal"};
inline constexpr std::array<std::string_view, 5> kAblationNames = {"context", "exploration",
                                                                   "linear", "shared", "rank3"};

struct Options {
  std::string name = "carol";
  size_t engines = 1;
  size_t workers = 1;
  int64_t turn_ms = 120'000;       // every period of every rule scales with this
  int64_t budget_ms = 86'400'000;  // the campaign time at which elapsed_frac reaches 1
  std::string ablation;            // --ablate; empty for none
  std::optional<double> ridge;     // --ridge
  uint64_t seed = 0;               // of the random Fourier features
};

// Not thread-safe: the caller serialises every call.
class Scheduler {
 public:
  // Throws Error for an unknown name or ablation, or an option that the rule cannot use.
  explicit Scheduler(const Options& options);
  Scheduler(Scheduler&&) noexcept;
  Scheduler& operator=(Scheduler&&) noexcept;
  ~Scheduler();

  Decision choose(const Request& request, Random& random) const;

  // Turns may finish in any order.
  void report(const Turn& turn);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace adarare::scheduling
