#include "tools/results/cmin/cmin.h"

#include <algorithm>
#include <map>
#include <set>
#include <thread>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/json.h"
#include "libadarare/support/scratch_folder.h"
#include "tools/harness/harness.h"
#include "tools/results/cmin/destination.h"
#include "tools/results/cmin/sieve.h"
#include "tools/results/triage/jobs.h"

namespace adarare::cmin {
namespace {

namespace fs = std::filesystem;

// afl-fuzz, libFuzzer and our own commands all pass over a hidden folder in a corpus.
constexpr const char* kCrashFolder = ".crashes";
constexpr const char* kHangFolder = ".hangs";

void note(const std::string& message) { fmt::print(stderr, "adarare: {}\n", message); }

exec::Target target_for(const harness::Harness& harness, const Sources& sources) {
  constexpr int64_t kDefaultTimeoutMs = 1000;
  constexpr int64_t kDefaultMemoryMb = 2048;
  Command command = {harness.program};
  command.insert(command.end(), harness.arguments.begin(), harness.arguments.end());
  exec::Target target(command,
                      {harness.timeout_ms.value_or(std::max(kDefaultTimeoutMs, sources.hang_ms)),
                       static_cast<uint64_t>(harness.memory_mb.value_or(kDefaultMemoryMb))});
  target.variables = exec::TargetVariables(harness.variables);
  if (target.runtime.is_present) return target;
  const std::optional<fs::path> main = harness::main_build_of(harness.program);
  throw Error("{} was not built for AFL++, so it shows no edges. {}.",
              printable(harness.program.native()),
              main ? "Name " + printable(main->native()) : "Build it with adarare-clang-lto");
}

std::vector<exec::SanitizedBuild> builds_to_check(const exec::Target& target) {
  std::vector<exec::SanitizedBuild> builds = exec::find_sanitized_builds(target.program);
  if (const auto warning = sanitize::blindness_warning(target.program, builds)) note(*warning);
  if (builds.empty() || sanitize::sanitizers_are_allowed()) return builds;
  note("no sanitized build is run: ADARARE_SANITIZE is 0");
  return {};
}

// The parts are handed out in order, so each thread's ranks rise.
void sift_all(Work& work, size_t jobs, const fs::path& scratch) {
  // A thread must start its targets and find the common features anew.
  constexpr size_t kLeastPart = 16;
  const size_t count = work.inputs.size();
  const size_t parts = std::clamp<size_t>(count / kLeastPart, 1, std::max<size_t>(100, 8 * jobs));
  std::mutex mutex;
  std::map<std::thread::id, std::unique_ptr<Sieve>> sieves;
  try {
    triage::in_parallel(parts, jobs, "Ran part", [&](size_t part) {
      std::unique_lock lock(mutex);
      std::unique_ptr<Sieve>& sieve = sieves[std::this_thread::get_id()];
      lock.unlock();
      if (!sieve) sieve = std::make_unique<Sieve>(work, scratch / std::to_string(part));
      sieve->sift(count * part / parts, count * (part + 1) / parts);
    });
  } catch (const Error&) {
    if (!work.is_cancelled) throw;
  }
}

void stop_if_interrupted() {
  if (triage::interruption()) throw Error("interrupted, so nothing was written");
}

// Writes the files, and returns the report's JSON.
Json write_result(const Sources& sources, const Selection& selection, const Candidates& candidates,
                  Destination& destination) {
  std::set<fs::path> written;
  const auto write = [&](const Candidate& candidate, const fs::path& folder, Json& list) {
    stop_if_interrupted();
    const std::string contents = candidates.contents(candidate);
    const fs::path name = folder / fmt::format("{:016x}", hash_bytes(contents));
    if (!written.insert(name).second) return;
    destination.write(name, contents);
    list.push_back({{"file", name.native()},
                    {"source", sources.inputs[candidate.rank].path},
                    {"bytes", contents.size()}});
    if (!candidate.build.empty()) list.back()["build"] = candidate.build;
  };
  Json lists = {{"kept", Json::array()}, {"crashes", Json::array()}, {"hangs", Json::array()}};
  for (const Candidate& candidate : selection.kept) write(candidate, "", lists["kept"]);
  for (const Candidate& candidate : selection.failed) {
    const bool hung = candidate.verdict == exec::Verdict::kHung;
    write(candidate, hung ? kHangFolder : kCrashFolder, lists[hung ? "hangs" : "crashes"]);
  }
  stop_if_interrupted();
  destination.publish();
  return lists;
}

std::string summary_of(const Json& report, const Options& options) {
  const auto number = [&](const char* key) { return report[key].get<uint64_t>(); };
  std::string text =
      fmt::format("Kept {} of {} in {}: {} of {}, with {}\n", grouped_digits(report["kept"].size()),
                  counted(number("inputs"), "input"), printable(options.out.native()),
                  grouped_digits(number("kept_bytes")), counted(number("bytes"), "byte"),
                  counted(number("edges"), "edge"));
  const auto line = [&](uint64_t count, const char* noun, const std::string& rest) {
    if (count > 0) text += fmt::format("{} {}\n", counted(count, noun), rest);
  };
  const auto folder = [&](const char* name) { return printable((options.out / name).native()); };
  line(report["crashes"].size(), "crashing input", "set apart in " + folder(kCrashFolder));
  line(number("edges_set_apart"), "more edge", "reached only by those that fail a sanitizer");
  line(report["hangs"].size(), "input",
       "over the limit of time or memory set apart in " + folder(kHangFolder));
  line(number("cut"), "input", fmt::format("cut to {} bytes", number("max_len")));
  line(number("empty"), "empty file", "left out");
  line(number("vanished"), "file", "gone before it could be run");
  return text;
}

}  // namespace

void run(const Options& options) {
  Destination destination(options.out, options.sources);
  const harness::Harness harness = harness::prepare({.target = options.target,
                                                     .seeds = "-",
                                                     .timeout_ms = options.timeout_ms,
                                                     .memory_mb = options.memory_mb},
                                                    note);
  const size_t max_len = harness.max_len.value_or(exec::kLargestInput);
  const Sources sources = list_sources(options.sources, harness.program, max_len);
  const exec::Target target = target_for(harness, sources);
  if (sources.inputs.empty()) throw Error("the sources hold no input that is not empty");

  // From here on a signal only asks us to stop, so that the folders are removed.
  triage::in_parallel(0, 0, "", {});
  const ScratchFolder scratch;
  Candidates candidates(scratch.path() / "candidates");
  Work work = {sources.inputs, target, {}, options.edges_only, candidates, triage::interruption()};
  Json checked = Json::array();
  for (const exec::SanitizedBuild& build : builds_to_check(target)) {
    work.sanitized.emplace(build.name,
                           sanitized_target(target, build, scratch.path() / build.name));
    checked.push_back(build.name);
  }
  note(fmt::format("running {}", counted(sources.inputs.size(), "input")));
  sift_all(work, options.jobs.value_or(triage::usable_cores()), scratch.path());
  stop_if_interrupted();

  const Selection selection = candidates.select();
  uint64_t bytes = 0;
  uint64_t kept_bytes = 0;
  for (const Input& input : sources.inputs) bytes += input.size;
  for (const Candidate& candidate : selection.kept) kept_bytes += candidate.size;
  Json report = {{"format", 1},
                 {"inputs", sources.inputs.size()},
                 {"bytes", bytes},
                 {"kept_bytes", kept_bytes},
                 {"edges", selection.edges},
                 {"features", selection.features},
                 {"edges_set_apart", selection.edges_set_apart},
                 {"sanitized_builds", checked},
                 {"max_len", max_len},
                 {"cut", sources.cut},
                 {"empty", sources.empty},
                 {"vanished", work.vanished.load()}};
  report.update(write_result(sources, selection, candidates, destination));
  print_now(options.json ? json_text(report) : summary_of(report, options));
}

}  // namespace adarare::cmin
