// An afl-fuzz that offers only the standard custom mutator API.
//
// On 4.04c, post_process is the only callback that every stage makes, and it comes before the
// run. So each execution is reported when the next is about to start, from what it left in the
// shared map. Later releases are treated the same, so that there is one behaviour to test.
#pragma once

#include <filesystem>
#include <optional>

#include "libadarare/afl/host.h"
#include "libadarare/afl/shared_map.h"

namespace adarare::afl {

class StockHost final : public Host {
 public:
  StockHost(std::filesystem::path folder, Meter& meter, ExecutionSink& sink)
      : folder_(std::move(folder)), meter_(meter), sink_(sink) {}

  std::string_view name() const override { return "stock"; }
  bool havoc_is_steered() const override { return false; }

  void dry_run_ended() override;
  void before_run(Bytes input, bool fed) override;
  void between_runs() override { finish_run(meter_.now()); }
  void queued(coverage::SeedId seed) override;

  adarare_totals totals() override;
  double unapplied_pick_factor(const control::Knobs& knobs) override;

 private:
  SharedMap& map();
  exec::Trace readable_trace();
  void finish_run(Clock::time_point now);
  void learn_from_calibration(uint64_t content);

  std::filesystem::path folder_;
  Meter& meter_;
  ExecutionSink& sink_;
  std::optional<SharedMap> map_;
  Clock::duration timeout_ = std::chrono::seconds(1);
  std::optional<Clock::time_point> run_started_;
  // The hash of the last input, if it was an initial seed or an import.
  std::optional<uint64_t> foreign_content_;
};

}  // namespace adarare::afl
