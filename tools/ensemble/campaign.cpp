#include "tools/ensemble/campaign.h"

#include <fmt/ranges.h>

#include <map>
#include <random>

#include "libadarare/exec/fork_server.h"
#include "libadarare/sanitize/builds_folder.h"
#include "libadarare/support/dates.h"
#include "libadarare/support/error.h"
#include "libadarare/support/installation.h"
#include "tools/build/layout.h"
#include "tools/ensemble/job.h"
#include "tools/ensemble/sharing.h"

namespace adarare::ensemble {
namespace {

using dispatch::Say;

constexpr const char* kEvaluatorFolder = "evaluator";

// `adarare` covers the most in short runs. The others are for a target that it cannot run.
engines::Catalogue strongest_engine(const engines::Job& job) {
  engines::Catalogue catalogue = engines::load_catalogue(job, {"adarare"});
  if (catalogue.engines.empty()) catalogue = engines::load_catalogue(job, {});
  if (!catalogue.engines.empty()) catalogue.engines.resize(1);
  return catalogue;
}

engines::Catalogue engines_for(const Options& options, const engines::Job& job, const Host& host) {
  engines::Catalogue catalogue = host.wants_one_engine && options.engines.empty()
                                     ? strongest_engine(job)
                                     : engines::load_catalogue(job, options.engines);
  for (const std::string& note : catalogue.notes) host.say_of_machine(note);
  for (const auto& [name, reason] : catalogue.left_out) {
    host.say(fmt::format("left out {}: {}", name, reason));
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
                           .reward = options.reward,
                           .workers = workers,
                           .turn_ms = milliseconds_in(options.turn_seconds),
                           .seed = options.seed.value_or(std::random_device()()),
                           .created_unix_ms = unix_ms_now()};
  for (const auto& engine : catalogue.engines) manifest.engines.push_back(engine->name());
  manifest.scheduler = scheduler_options(options, manifest.engines).name;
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
void plan_sanitizers(const engines::Job& job, const Host& host, dispatch::Plan& plan) {
  const exec::Target target = target_of(job, job.target);
  const std::vector<exec::SanitizedBuild> builds = exec::find_sanitized_builds(job.target);
  if (const auto warning = sanitize::blindness_warning(job.target, builds)) host.say(*warning);
  if (builds.empty()) return;
  if (!sanitize::sanitizers_are_allowed())
    return host.say_of_machine("no sanitized build is run: ADARARE_SANITIZE is 0");

  const auto folder = std::make_shared<sanitize::BuildsFolder>(plan.out);
  std::map<std::string, exec::Target> targets;
  for (const exec::SanitizedBuild& build : builds) {
    targets.emplace(build.name, exec::sanitized_target(target, build, folder->path() / build.name));
    host.mention(fmt::format("every find also runs on {}", sanitize::build_title(build.name)));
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

}  // namespace

Campaign::Campaign(const Options& options, const Host& host)
    : out_(options.harness.out), harness_(harness::prepare(options.harness, host.say)) {
  const engines::Job job = job_for(harness_);
  dispatch::Plan plan{.out = absolute(out_),
                      .seeds = seeds_for(options.harness, harness_),
                      .cores = host.cores,
                      .borrows_workers = host.lends_workers,
                      .say = host.say,
                      .mention = host.mention,
                      .on_turn = host.on_turn};
  catalogue_ = engines_for(options, job, host);
  const exec::Target measured = measured_target(job);
  dispatch::CoverageTracker tracker = tracker_for(options, measured, host.say);
  plan.instance_limit = instance_limit(options, plan.cores.size(), catalogue_.engines.size());

  const store::Manifest wanted = describe(options, job, catalogue_, measured, plan.cores.size());
  claim_ = claim_folder(out_, wanted);
  plan.scheduler = scheduler_options(options, claim_.manifest.engines);
  plan.scheduler.seed = claim_.manifest.seed;
  claim_.manifest.scheduler = plan.scheduler.name;
  host.mention(fmt::format("{} {}: workers {}, turn {} s, scheduler {}, engines {}",
                           claim_.is_resume ? "resuming" : "starting", out_.string(),
                           plan.cores.size(), options.turn_seconds, plan.scheduler.name,
                           fmt::join(wanted.engines, ",")));
  record_job(out_, job);

  plan_engines(catalogue_, claim_.manifest, plan);
  plan_evaluation(measured, plan);
  plan_sanitizers(job, host, plan);
  plan_time(options, claim_.manifest, plan);
  if (host.node != nullptr) {
    plan_sharing(*host.node, shared_name(options.harness), job, measured.program, plan);
  }
  note_.emplace(out_);
  try {
    loop_.emplace(std::move(plan), std::move(tracker));
    claim_.manifest.runs.push_back(loop().begin(unix_ms_now()));
    store::write_manifest(out_, claim_.manifest);
  } catch (const std::exception& failure) {
    fail(failure);
    throw;
  }
}

void Campaign::finish() {
  claim_.manifest.ending = dispatch::ending_name(loop().ending().value());
  store::write_manifest(out_, claim_.manifest);
}

void Campaign::fail(const std::exception& failure) const { note_.value().write(failure.what()); }

}  // namespace adarare::ensemble
