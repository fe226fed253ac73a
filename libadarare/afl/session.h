// The library's life inside one afl-fuzz process. It answers each callback from the arm in force.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "libadarare/afl/campaign.h"
#include "libadarare/afl/instance.h"
#include "libadarare/afl/patched_host.h"
#include "libadarare/afl/search_stage.h"
#include "libadarare/afl/stage_length.h"
#include "libadarare/audit/recovery.h"
#include "libadarare/mutate/havoc.h"

namespace adarare::afl {

// The methods follow the callbacks: see AFL++'s custom mutator API, and adarare_hooks.h.
class Session final : public Steering, ExecutionSink {
 public:
  // Takes the host to be stock until attach() is called.
  Session(Instance instance, config::Settings settings, mutate::Dictionary tokens,
          std::optional<search::Mechanisms> mechanisms, uint64_t target_hash,
          audit::Inheritance earlier);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() override;

  void queue_new_entry(const char* file) override;
  void queue_get(const char* file) override;
  uint32_t fuzz_count(Bytes seed) override;
  std::span<uint8_t> fuzz(Bytes seed, Bytes donor, size_t max_size) override;
  const char* describe() override { return search_ ? search_->describe() : Steering::describe(); }
  bool post_process(Bytes input) override;
  void before_import(Bytes input) override;
  void was_parked(Clock::duration time) override { meter_.leave_out(time); }

  // The rest need attach() first.
  void attach(const adarare_host& afl);
  void run(const adarare_run& run) { patched_->after_run(run); }
  double weight(const adarare_seed& seed) const { return pick_factor(knobs_, seed.flags); }
  double energy(const adarare_seed& seed);
  void havoc(adarare_havoc& plan);
  void comparisons(std::span<const adarare_comparison> sites);
  const char* status() const { return status_.c_str(); }

 private:
  void executed(exec::Trace trace, bool timed_out, Clock::time_point now) override;
  coverage::SeedId seed_named(const char* file);
  void start_campaign();
  void adopt_choice();
  uint32_t own_stage_length();
  double selected_energy();

  Instance instance_;
  config::Settings settings_;
  bool steers_;
  bool steers_tokens_;
  uint64_t target_hash_;
  audit::Inheritance earlier_;
  Random random_;
  Meter meter_;
  mutate::Havoc havoc_;
  StageLength stage_length_;
  std::unique_ptr<SearchStage> search_;  // takes the place of the plain havoc stage
  std::unique_ptr<Host> host_;
  PatchedHost* patched_ = nullptr;    // host_, once attached
  std::optional<Campaign> campaign_;  // from the end of the dry run
  control::Knobs knobs_;              // neutral until then, and in shadow mode
  bool turn_started_ = false;
  std::string status_ = "starting";
};

}  // namespace adarare::afl
