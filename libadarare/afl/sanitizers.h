// The sanitized builds over the life of a campaign: finding them, feeding them, passing on what
// they report, and telling the user what goes unchecked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libadarare/afl/crash_relay.h"
#include "libadarare/afl/host.h"
#include "libadarare/afl/invocation.h"
#include "libadarare/sanitize/builds_folder.h"
#include "libadarare/sanitize/inspection.h"

namespace adarare::afl {

class Sanitizers {
 public:
  // Both must outlive it. Throws Error for a bad setting.
  Sanitizers(const Invocation& invocation, engine::Engine& engine);
  Sanitizers(const Sanitizers&) = delete;
  Sanitizers& operator=(const Sanitizers&) = delete;
  // Gives the last entries of the queue a moment, and saves the tally.
  ~Sanitizers();

  // After the dry run. The host must last until the last call of work().
  void start(Host& host);

  void add_find(const char* file);
  // Before each of afl-fuzz's runs, but after the host has reported the last.
  void before_run(Bytes bytes, const exec::Origin& origin);

  // Runs the checks that are due. afl-fuzz must not be timing anything.
  void work();

  // The finds that afl-fuzz is yet to be given, as CrashRelay has them.
  size_t finds_waiting() const { return relay_ ? relay_->waiting() : 0; }
  std::optional<exec::Input> next_find(size_t max_size);
  const std::string* label() const { return relay_ ? relay_->label() : nullptr; }
  void settle_find();

 private:
  void start_inspection();
  void observe(const Execution& run);
  void save_find(const sanitize::Fault& fault, std::string_view input);
  void warn_unchecked(std::string warning);
  void publish() noexcept;

  const Invocation& invocation_;
  engine::Engine& engine_;
  double share_;
  bool is_allowed_;
  std::optional<CrashRelay> relay_;
  Host* host_ = nullptr;
  sanitize::Tally tally_;
  std::optional<sanitize::BuildsFolder> builds_folder_;
  std::optional<sanitize::Inspection> inspection_;
  mutate::Mutant afl_input_;  // of afl-fuzz's last run, which it overwrites before we hear of it
  exec::Time next_publication_;
  bool is_saved_for_good_ = false;
  engine::WarnOnce warn_unsaved_;
};

}  // namespace adarare::afl
