// The engine's life inside one afl-fuzz process. It answers each callback from the arm in force.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "libadarare/afl/attribution.h"
#include "libadarare/afl/batches.h"
#include "libadarare/afl/patched_host.h"
#include "libadarare/afl/sanitizers.h"
#include "libadarare/afl/stage_length.h"
#include "libadarare/afl/steering.h"

namespace adarare::afl {

// The methods follow the callbacks: see AFL++'s custom mutator API, and adarare_hooks.h.
class Session final : public Steering {
 public:
  // Takes the host to be stock until attach() is called. `attribution` must outlive it.
  Session(Invocation invocation, engine::Setup setup, const Attribution& attribution);

  void queue_new_entry(const char* file) override;
  bool queue_get(const char* file) override;
  uint32_t fuzz_count(Bytes seed) override;
  exec::Input fuzz(Bytes seed, Bytes donor, size_t max_size) override;
  const char* describe() override;
  bool post_process(Bytes bytes, const exec::Input& input) override;
  uint64_t executions_in_batches() const override { return batches_.executions(); }
  void was_parked(exec::Duration time) override { host_->leave_out(time); }

  const engine::Engine& engine() const { return engine_; }

  // The rest need attach() first.
  void attach(const adarare_host& afl);
  PatchedHost& patched() { return *patched_; }
  double energy(const adarare_seed& seed);
  void havoc(adarare_havoc& plan);
  // Those in batches, since it was last asked.
  uint64_t take_executions();

 private:
  void finish_last_run();
  bool select(const char* file);
  void start();
  bool accepts_selected();
  bool afl_is_overdue() const;
  bool cuts_short(Bytes bytes, const exec::Origin& origin);
  uint32_t plain_stage_length();
  double selected_energy();

  Invocation invocation_;
  const Attribution& attribution_;
  engine::Engine engine_;
  std::unique_ptr<Host> host_;
  PatchedHost* patched_ = nullptr;  // host_, once attached
  Batches batches_;
  Sanitizers sanitizers_;
  uint64_t executions_taken_ = 0;
  Random random_;
  bool steers_tokens_;
  bool is_only_stage_ = false;
  bool makes_inputs_ = false;
  bool may_cut_afl_short_ = false;
  std::optional<uint64_t> last_to_run_;  // its hash, kept only while afl-fuzz is overdue
  bool is_cutting_ = false;
  exec::Time selected_at_;
  StageLength stage_length_;
  uint64_t afl_executions_ = 0;
  bool turn_started_ = false;
  bool has_own_stage_ = false;  // in this turn
  std::string description_;
};

}  // namespace adarare::afl
