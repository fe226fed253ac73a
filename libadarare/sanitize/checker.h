// Sanitizers beside a fuzzer that runs at native speed. docs/sanitizers.md describes them.
//
// A Checker runs inputs on one sanitized build, and fault.h says which of its reports are news.
// Inside afl-fuzz, candidates.h picks the inputs, inspection.h spends a share of the time on them,
// and tally.h keeps the result. An ensemble also gives each of its finds to a Checker.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "libadarare/exec/fork_server.h"
#include "libadarare/exec/sanitized_builds.h"
#include "libadarare/sanitize/fault.h"
#include "runtime/repeats/repeats.h"

namespace adarare::sanitize {

// Its verdict is kCrashed for any fault. Only a new one is run again, in a new process, and so an
// input that needs what earlier ones left behind is never news.
class Checker final : public exec::Replayer {
 public:
  // `target` is that build (sanitized_builds.h), with the limits of the program that is fuzzed.
  // `folder` is the checker's own. `known` must outlive it.
  Checker(std::string build, exec::Target target, const std::filesystem::path& folder,
          KnownFaults& known, std::optional<int> core);

  void start(std::string_view input, int64_t now_ms) override;
  std::optional<exec::Verdict> poll(int64_t now_ms) override;
  exec::Wake wake() const override { return server_.wake(); }
  exec::Trace trace() const override { return {}; }

  // The fault of the last input, if it was not known before.
  const std::optional<Fault>& news() const { return news_; }
  const std::string& build() const { return build_; }

 private:
  Repeats& repeats() const { return *reinterpret_cast<Repeats*>(repeats_.bytes().data()); }
  void attempt(bool is_confirming, int64_t now_ms);

  std::string build_;
  KnownFaults& known_;
  exec::SharedSegment repeats_{sizeof(Repeats)};
  exec::ForkServer server_;
  std::string_view input_;
  bool is_confirming_ = false;
  std::optional<Fault> news_;
};

// "the twin", or "the asan build".
std::string build_title(std::string_view build);

// One line if neither the program nor any of its builds checks memory: what will be missed, and the
// cure.
std::optional<std::string> blindness_warning(const std::filesystem::path& program,
                                             const std::vector<exec::SanitizedBuild>& builds);

// One line for a build that cannot be run.
std::string loss_warning(std::string_view build, std::string_view cause);

// Whether ADARARE_SANITIZE leaves the sanitized builds in use. Throws Error for a bad value.
bool sanitizers_are_allowed();

}  // namespace adarare::sanitize
