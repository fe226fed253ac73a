#include "tools/ensemble/ensemble.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <map>
#include <random>

#include "libadarare/exec/fork_server.h"
#include "libadarare/sanitize/builds_folder.h"
#include "libadarare/support/dates.h"
#include "libadarare/support/error.h"
#include "libadarare/support/installation.h"
#include "tools/build/layout.h"
#include "tools/ensemble/claim.h"
#include "tools/ensemble/cores.h"
#include "tools/ensemble/dispatch/coverage_tracker.h"
#include "tools/ensemble/driver.h"
#include "tools/ensemble/engines/catalogue.h"
#include "tools/ensemble/job.h"
#include "tools/ensemble/scheduling/scheduler.h"
#include "tools/ensemble/store/failure.h"

namespace adarare::ensemble {
namespace {

constexpr double kShortestSeconds = 0.01;
constexpr double kLongestSeconds = 1e9;
constexpr double kMostWorkers = 1024;
constexpr double kMostInstances = 1e5;

void check_range(std::string_view option, std::optional<double> value, double least, double most,
                 std::string_view unit) {
  if (!value || (*value >= least && *value <= most)) return;
  throw Error("{} is {}; give from {} to {} {}", option, *value, least, most, unit);
}

int64_t milliseconds_in(double seconds) { return std::llround(seconds * 1000); }

dispatch::RewardRule reward_rule(const Options& options) {
  const auto& names = dispatch::kRewardNames;
  const auto* found = std::find(names.begin(), names.end(), options.reward);
  if (found != names.end()) return static_cast<dispatch::RewardRule>(found - names.begin());
  throw Error("there is no reward '{}'; choose one of {}", options.reward, fmt::join(names, ", "));
}

scheduling::Options scheduler_options(const Options& options) {
  return {.name = options.scheduler,
          .turn_ms = milliseconds_in(options.turn_seconds),
          .ablation = options.ablation,
          .ridge = options.ridge};
}

// Throws Error for a value that is out of range or a name that is unknown. Touches no file.
void check_options(const Options& options) {
  if (options.harness.target.empty())
    throw Error("name the target after --, as in `-- bin/TARGET`");
  if (options.harness.out.empty()) throw Error("-o is empty; give the folder for the results");
  check_range("-j", options.workers, 1, kMostWorkers, "workers");
  check_range("--max-instances", options.max_instances, 1, kMostInstances, "instances");
  check_range("--turn", options.turn_seconds, kShortestSeconds, kLongestSeconds, "seconds");
  check_range("-V", options.duration_seconds, kShortestSeconds, kLongestSeconds, "seconds");
  check_range("--stop-after-idle", options.idle_seconds, kShortestSeconds, kLongestSeconds,
              "seconds");
  check_range("-t", options.harness.timeout_ms, 5, 3'600'000, "milliseconds");
  check_range("-m", options.harness.memory_mb, 0, 1e9, "MiB");
  reward_rule(options);
  const scheduling::Scheduler trial(scheduler_options(options));
}

using dispatch::Say;

constexpr const char* kEvaluatorFolder = "evaluator";

// By dispatch::Ending.
constexpr std::array<const char*, 4> kEndingNames = {"time_up", "idle", "interrupted",
                                                     "no_engines"};
constexpr std::array<const char*, 4> kEndingReasons = {"the time is up", "coverage has stalled",
                                                       "interrupted", "every engine has failed"};

// Every instance and evaluator takes a few descriptors, and no crash should write a core file.
void set_own_limits() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 1 << 16));
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  limit = {};
  setrlimit(RLIMIT_CORE, &limit);
}

engines::Catalogue engines_for(const Options& options, const engines::Job& job, const Say& say) {
  engines::Catalogue catalogue = engines::load_catalogue(job, options.engines);
  for (const std::string& note : catalogue.notes) say(note);
  for (const auto& [name, reason] : catalogue.left_out) {
    say(fmt::format("left out {}: {}", name, reason));
  }
  if (catalogue.engines.empty()) {
    throw Error("no engine can fuzz {}. Build it with `adarare build`.", job.target.string());
  }
  return catalogue;
}

exec::Target measured_target(const engines::Job& job) {
  const std::filesystem::path plain =
      binary::family_binary(job.target, build::family_name(build::Family::kPlain));
  return target_of(job, std::filesystem::is_regular_file(plain) ? plain : job.target);
}

dispatch::CoverageTracker tracker_for(const Options& options, const exec::Target& target,
                                      const Say& say) {
  std::optional<binary::ProgramMap> map = binary::read_program_map(target.program);
  if (!target.runtime.is_present) {
    say(fmt::format("{} was not built for AFL++, so no edges are counted and no turn is rewarded",
                    target.program.string()));
  } else if (!map) {
    say(fmt::format("{} has no program map, so all new edges earn alike; `adarare build` adds one",
                    target.program.string()));
  }
  return {std::move(map), reward_rule(options)};
}

store::Manifest describe(const Options& options, const engines::Job& job,
                         const engines::Catalogue& catalogue, const exec::Target& measured,
                         size_t workers) {
  store::Manifest manifest{.version = std::string(product_version()),
                           .command = options.command_line,
                           .directory = std::filesystem::current_path(),
                           .target = job.target,
                           .arguments = job.arguments,
                           .measured_target = measured.program,
                           .scheduler = options.scheduler,
                           .reward = options.reward,
                           .workers = workers,
                           .turn_ms = milliseconds_in(options.turn_seconds),
                           .seed = options.seed.value_or(std::random_device()()),
                           .created_unix_ms = unix_ms_now()};
  for (const auto& engine : catalogue.engines) manifest.engines.push_back(engine->name());
  return manifest;
}

size_t instance_limit(const Options& options, size_t workers, size_t engines) {
  const size_t limit =
      options.max_instances.value_or(dispatch::default_instance_limit(workers, engines));
  if (limit >= workers) return limit;
  throw Error("--max-instances is {}, but each of the {} workers needs one", limit, workers);
}

void plan_engines(const engines::Catalogue& catalogue, const store::Manifest& manifest,
                  dispatch::Plan& plan) {
  plan.engine_names = manifest.engines;
  for (const std::string& name : manifest.engines) {
    const engines::Engine*& slot = plan.engines.emplace_back();
    for (const auto& engine : catalogue.engines) {
      if (engine->name() == name) slot = engine.get();
    }
  }
}

void plan_evaluation(const exec::Target& target, dispatch::Plan& plan) {
  plan.make_replayer = [target, folder = plan.out / kEvaluatorFolder,
                        cores = plan.cores](size_t worker) -> std::unique_ptr<exec::Replayer> {
    if (!target.runtime.is_present) return std::make_unique<exec::BlindReplayer>();
    return std::make_unique<exec::ForkServer>(target, folder / std::to_string(worker),
                                              cores[worker]);
  };
}

// The engine `adarare` finds the same builds, and gives them mutants too.
void plan_sanitizers(const engines::Job& job, const Say& say, dispatch::Plan& plan) {
  const exec::Target target = target_of(job, job.target);
  const std::vector<exec::SanitizedBuild> builds = exec::find_sanitized_builds(job.target);
  if (const auto warning = sanitize::blindness_warning(job.target, builds)) say(*warning);
  if (builds.empty()) return;
  if (!sanitize::sanitizers_are_allowed())
    return say("no sanitized build is run: ADARARE_SANITIZE is 0");

  const auto folder = std::make_shared<sanitize::BuildsFolder>(plan.out);
  std::map<std::string, exec::Target> targets;
  for (const exec::SanitizedBuild& build : builds) {
    targets.emplace(build.name, exec::sanitized_target(target, build, folder->path() / build.name));
    say(fmt::format("every find also runs on {}", sanitize::build_title(build.name)));
  }
  plan.make_checkers = [targets, folder, cores = plan.cores,
                        known = std::make_shared<sanitize::KnownFaults>()](size_t worker) {
    dispatch::Evaluator::Checkers checkers;
    for (const auto& [name, sanitized] : targets) {
      checkers.push_back(std::make_unique<sanitize::Checker>(
          name, sanitized, folder->path() / std::to_string(worker) / name, *known, cores[worker]));
    }
    return checkers;
  };
}

void plan_time(const Options& options, const store::Manifest& manifest, dispatch::Plan& plan) {
  if (options.duration_seconds) plan.duration_ms = milliseconds_in(*options.duration_seconds);
  if (options.idle_seconds) plan.idle_ms = milliseconds_in(*options.idle_seconds);
  if (!manifest.runs.empty()) {
    plan.last_run = {manifest.runs.back().start_ms, manifest.runs.back().start_unix_ms};
  }
}

void conduct(dispatch::Loop& loop, const std::filesystem::path& out, store::Manifest manifest,
             Display& display) {
  manifest.runs.push_back(loop.begin(unix_ms_now()));
  store::write_manifest(out, manifest);

  drive(loop, display);

  const dispatch::Ending ending = loop.ending().value();
  manifest.ending = kEndingNames[static_cast<size_t>(ending)];
  store::write_manifest(out, manifest);
  display.say(fmt::format("stopped: {}", kEndingReasons[static_cast<size_t>(ending)]));
  dispatch::Status last = loop.status();
  last.is_stopping = false;
  display.show_table(last);
  if (ending == dispatch::Ending::kNoEngines) {
    throw Error("no engine is left. Their logs are under {}.",
                (out / store::kInstancesFolder).string());
  }
}

}  // namespace

void run(const Options& options) {
  check_options(options);
  Display display;
  const Say say = [&](const std::string& message) { display.say(message); };
  const harness::Harness harness = harness::prepare(options.harness, say);
  const engines::Job job = job_for(harness);
  dispatch::Plan plan{.out = std::filesystem::absolute(options.harness.out),
                      .seeds = seeds_for(options.harness, harness)};
  const engines::Catalogue catalogue = engines_for(options, job, say);
  const exec::Target measured = measured_target(job);
  dispatch::CoverageTracker tracker = tracker_for(options, measured, say);
  plan.cores = choose_cores(options.workers, say);
  plan.instance_limit = instance_limit(options, plan.cores.size(), catalogue.engines.size());

  const store::Manifest wanted = describe(options, job, catalogue, measured, plan.cores.size());
  const Claim claim = claim_folder(options.harness.out, wanted);
  say(fmt::format("{} {}: workers {}, turn {} s, scheduler {}, engines {}",
                  claim.is_resume ? "resuming" : "starting", options.harness.out.string(),
                  plan.cores.size(), options.turn_seconds, options.scheduler,
                  fmt::join(wanted.engines, ",")));
  record_job(options.harness.out, job);
  keep_to(plan.cores);
  set_own_limits();

  plan_engines(catalogue, claim.manifest, plan);
  plan_evaluation(measured, plan);
  plan_sanitizers(job, say, plan);
  plan_time(options, claim.manifest, plan);
  plan.scheduler = scheduler_options(options);
  plan.scheduler.seed = claim.manifest.seed;
  plan.say = say;
  plan.on_turn = [&](const dispatch::TurnRecord& turn) { display.show_turn(turn); };
  const store::FailureNote note(options.harness.out);
  try {
    dispatch::Loop loop(std::move(plan), std::move(tracker));
    conduct(loop, options.harness.out, claim.manifest, display);
  } catch (const std::exception& failure) {
    note.write(failure.what());
    throw;
  }
}

}  // namespace adarare::ensemble
