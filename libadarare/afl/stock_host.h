// An afl-fuzz that offers only the standard custom mutator API.
//
// On 4.04c, post_process is the only callback that every stage makes, and it comes before the
// run. So each execution is reported at the next callback, from what it left in the shared map.
// Later releases are treated the same, so that there is one behaviour to test.
#pragma once

#include <optional>

#include "libadarare/afl/host.h"
#include "libadarare/afl/shared_map.h"

namespace adarare::afl {

class StockHost final : public Host {
 public:
  using Host::Host;

  std::string_view name() const override { return "stock"; }
  Totals totals() override;

  bool havoc_is_steered() const override { return false; }
  void dry_run_ended() override;
  void before_run(Bytes bytes, const exec::Input& input) override;
  void between_runs() override;
  Execution last_find() override;
  double unapplied_pick_factor() override;

 private:
  SharedMap& map();
  bool finish_run(exec::Time wall_time, bool is_being_calibrated);

  std::optional<SharedMap> map_;
  exec::Duration timeout_ = std::chrono::seconds(1);
  Execution run_;                      // the last to be announced
  std::optional<exec::Time> started_;  // by the wall clock, until it is reported
  std::optional<uint64_t> content_;    // its hash, if it is foreign
};

}  // namespace adarare::afl
