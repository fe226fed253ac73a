#include "libadarare/sanitize/checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libadarare/config/settings.h"
#include "libadarare/support/display.h"

namespace adarare::sanitize {
namespace {

// A sanitizer is a few times slower, and takes a while to write its report.
exec::Limits sanitized_limits(const exec::Limits& native) {
  constexpr uint64_t kMemoryMb = 2048;
  return {.timeout_ms = 4 * native.timeout_ms + 200,
          .memory_mb = std::max(native.memory_mb, kMemoryMb),
          .map_size = native.map_size};
}

// These follow the user's options, so that every fault is fatal and leaves a stack that
// read_fault() can read.
exec::Target prepared(exec::Target target, std::string_view build, int repeats_id) {
  const char* own = build == "ubsan" ? "UBSAN_OPTIONS" : "ASAN_OPTIONS";
  target.variables.set(own, target.variables.value_of(own) + ":halt_on_error=1");
  target.variables.set("ASAN_OPTIONS",
                       target.variables.value_of("ASAN_OPTIONS") + ":verify_asan_link_order=0");
  target.shows_handled_faults = true;
  target.variables.set(ADARARE_REPEATS_VARIABLE, std::to_string(repeats_id));
  for (const char* variable : {"ASAN_OPTIONS", "MSAN_OPTIONS", "UBSAN_OPTIONS"}) {
    target.variables.set(variable,
                         target.variables.value_of(variable) +
                             ":abort_on_error=1:symbolize=0:color=never:log_path=stderr"
                             ":stack_trace_format=DEFAULT:print_summary=1:print_legend=0"
                             ":print_stacktrace=1:report_error_type=1:handle_segv=1:handle_sigbus=1"
                             ":handle_sigfpe=1:handle_abort=1:handle_sigill=1:handle_sigtrap=1");
  }
  target.limits = sanitized_limits(target.limits);
  return target;
}

}  // namespace

Checker::Checker(std::string build, exec::Target target, const std::filesystem::path& folder,
                 KnownFaults& known, std::optional<int> core)
    : build_(std::move(build)),
      known_(known),
      server_(prepared(std::move(target), build_, repeats_.id()), folder, core,
              exec::ForkServer::Purpose::kReports) {}

void Checker::start(std::string_view input, int64_t now_ms) {
  input_ = input;
  news_.reset();
  attempt(/*is_confirming=*/false, now_ms);
}

void Checker::attempt(bool is_confirming, int64_t now_ms) {
  is_confirming_ = is_confirming;
  repeats().is_strict = is_confirming ? 1 : 0;
  repeats().first_read = 0;
  repeats().passed = 0;
  server_.start(input_, now_ms);
}

std::optional<exec::Verdict> Checker::poll(int64_t now_ms) {
  const std::optional<exec::Verdict> verdict = server_.poll(now_ms);
  if (verdict && repeats().passed > 0) return exec::Verdict::kCrashed;
  if (verdict != exec::Verdict::kCrashed) return verdict;
  Fault fault = read_fault(build_, server_.last_output());
  if (!fault.is_refused_allocation() && known_.is_new(fault)) {
    if (!is_confirming_) {
      attempt(/*is_confirming=*/true, now_ms);
      return std::nullopt;
    }
    known_.add(fault);
    news_ = std::move(fault);
  }
  const uint32_t read = repeats().first_read;
  repeats().known_reads[read % kKnownReadSlots] = read;
  return verdict;
}

std::string build_title(std::string_view build) {
  return build == "twin" ? "the twin" : fmt::format("the {} build", build);
}

std::optional<std::string> blindness_warning(const std::filesystem::path& program,
                                             const std::vector<exec::SanitizedBuild>& builds) {
  if (!std::ranges::all_of(builds, &exec::SanitizedBuild::is_ubsan) || exec::checks_memory(program))
    return std::nullopt;
  return fmt::format(
      "no sanitizer checks memory, so an overflow or a use after free that does not crash {} will "
      "be missed. Link it with adarare-clang-lto, and leave ADARARE_SANITIZE unset.",
      printable(program.filename().native()));
}

std::string loss_warning(std::string_view build, std::string_view cause) {
  return fmt::format("{} is given up, and its sanitizer with it: {}", build_title(build), cause);
}

bool sanitizers_are_allowed() {
  constexpr const char* kSetting = "ADARARE_SANITIZE";
  config::Settings settings(config::Scope::kCompiler);
  settings.set(kSetting, get_variable(kSetting), config::Source::kEnvironment);
  return settings.flag(kSetting);
}

}  // namespace adarare::sanitize
