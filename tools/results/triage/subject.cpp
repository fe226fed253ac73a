#include "tools/results/triage/subject.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "libadarare/afl/programs/input_file.h"
#include "libadarare/exec/sanitized_builds.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/text.h"
#include "tools/results/campaign/state.h"

namespace adarare::triage {

exec::Target target_under(const Command& command, const campaign::Conditions& conditions,
                          const exec::Limits& limits) {
  exec::Target target(command, limits);
  target.variables = exec::TargetVariables(conditions.variables);
  target.folder = conditions.folder;
  const std::string libraries = target.variables.value_of("LD_LIBRARY_PATH");
  if (!target.folder.empty() && !libraries.empty()) {
    // The libraries' twins and symbols are looked for from our own folder.
    std::vector<std::string> folders;
    for (const std::string_view entry : split(libraries, ':'))
      folders.push_back(target.folder / entry);
    target.variables.set("LD_LIBRARY_PATH", fmt::format("{}", fmt::join(folders, ":")));
  }
  if (!conditions.extension.empty()) target.input_name = "input." + conditions.extension;
  if (afl::names_input_file(std::span(command).subspan(1)) && !conditions.input_file.empty()) {
    // The program is told where the file is, so each run can have its own.
    target.input_name = conditions.input_file.filename();
  } else if (!conditions.input_file.empty()) {
    target.input_file = conditions.folder / conditions.input_file;
  }
  return target;
}

Subject subject_under(const Command& command, const campaign::Conditions& conditions,
                      const RunOptions& options) {
  constexpr int64_t kLeastTimeoutMs = 10'000;
  constexpr uint64_t kDefaultMemoryMb = 2048;
  // Twice the campaign's, since each replay pays for starting the program.
  const int64_t hang_ms = options.timeout_ms.value_or(2 * conditions.hang_ms);
  const exec::Limits limits = {
      .timeout_ms = options.timeout_ms.value_or(std::max(kLeastTimeoutMs, hang_ms)),
      .memory_mb = options.memory_mb.value_or(conditions.memory_mb.value_or(kDefaultMemoryMb))};
  Subject subject = {target_under(command, conditions, limits), hang_ms};
  // A sanitizer reserves terabytes of address space.
  if (!options.memory_mb && !exec::checks_memory(subject.target.program)) {
    subject.target.address_limit = conditions.address_limit;
  }
  return subject;
}

void refuse_to_share_input_file(const campaign::Campaign& campaign, const exec::Target& target) {
  const auto is_running = [](const auto& instance) { return is_alive(instance_state(instance)); };
  if (target.input_file.empty() || std::ranges::none_of(campaign.instances, is_running)) return;
  throw Error("the campaign is running, and its target reads only {}. Stop it first.",
              printable(target.input_file.native()));
}

BorrowedFile::BorrowedFile(std::filesystem::path file)
    : file_(std::move(file)), kept_(file_.string() + ".adarare-kept") {
  // One that is there already is from a run that was killed, and so the user's own.
  std::error_code failure;
  if (file_.empty() || exists(kept_, failure) || !exists(file_, failure)) return;
  if (!is_regular_file(file_, failure)) {
    throw Error("the target's input file, {}, is not a plain file.", printable(file_.native()));
  }
  rename(file_, kept_, failure);
  if (failure) {
    throw Error("cannot put inputs in {}: {}. Make its folder writable.", printable(file_.native()),
                failure.message());
  }
}

BorrowedFile::~BorrowedFile() {
  if (file_.empty()) return;
  std::error_code ignored;
  remove(file_, ignored);
  rename(kept_, file_, ignored);
}

}  // namespace adarare::triage
