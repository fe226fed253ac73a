// Fits the search into afl-fuzz's turns, and tells its runs and finds from everyone else's.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>

#include "libadarare/afl/meter.h"
#include "libadarare/search/search.h"

namespace adarare::afl {

class SearchStage {
 public:
  // `share` of all executions are to be the search's. It is above 0 and below 1.
  SearchStage(search::Mechanisms mechanisms, double share, mutate::Havoc& havoc, Meter& meter,
              uint64_t random_seed)
      : meter_(meter),
        own_for_each_other_(share / (1 - share)),
        search_(std::move(mechanisms), havoc, meter.observer().edges(), random_seed) {}

  // A seed that is already known is ignored.
  void note_seed(coverage::SeedId seed, const char* file) {
    if (seed != search_.seed_count()) return;
    if (runs_since_input_ == 1) return search_.add_own_find(file);
    search_.add_seed(file, meter_.started() ? std::optional(meter_.selected()) : std::nullopt);
  }

  // How many inputs to make in this turn: enough to catch up with the other stages.
  uint32_t start_turn(bool is_only_stage) {
    constexpr double kLeast = 32;
    constexpr double kAlone = 1024;
    constexpr double kLongestSeconds = 20;
    const auto own = static_cast<double>(inputs_);
    const double others = static_cast<double>(meter_.executions()) - own;
    double inputs = is_only_stage ? kAlone : own_for_each_other_ * others - own;
    // afl-fuzz syncs only between turns.
    const double seconds = std::chrono::duration<double>(meter_.mean_execution_time()).count();
    inputs = std::min(inputs, seconds > 0 ? kLongestSeconds / seconds : 64 * kAlone);
    return static_cast<uint32_t>(std::max(inputs, kLeast));
  }

  std::span<uint8_t> next(search::Offer offer) {
    // The search lacks seeds if memory ran out as one was noted.
    if (search_.seed_count() == 0) return {};
    offer.seed = std::min<size_t>(offer.seed, search_.seed_count() - 1);
    ++inputs_;
    runs_since_input_ = 0;
    return search_.next(offer, meter_.now());
  }

  // afl-fuzz's own `src` is the seed whose turn it is, which the search need not have used.
  const char* describe() {
    const search::Origin origin = search_.origin();
    description_ = fmt::format("op:search-{}", origin.method);
    const std::string name = std::filesystem::path(origin.seed_file).filename();
    if (name.starts_with("id:")) description_ += ",from:" + name.substr(3, name.find(',') - 3);
    return description_.c_str();
  }

  void before_run() { ++runs_since_input_; }
  void before_import() { runs_since_input_ += 2; }

  // Returns the seed that the run was a mutant of, if it was the search's.
  std::optional<coverage::SeedId> executed(exec::Trace trace, Clock::time_point now) {
    return runs_since_input_ == 1 ? search_.executed(trace, now) : std::nullopt;
  }

 private:
  Meter& meter_;
  double own_for_each_other_;
  search::Search search_;
  std::string description_;
  uint64_t inputs_ = 0;
  uint64_t runs_since_input_ = 2;
};

}  // namespace adarare::afl
