#include "tools/ensemble/project/project.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <random>

#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/installation.h"
#include "tools/ensemble/cores.h"
#include "tools/ensemble/driver.h"
#include "tools/ensemble/engines/description.h"
#include "tools/ensemble/project/lender.h"

namespace adarare::project {
namespace {

// Six more engines take twelve minutes of a core to try, and each must be kept alive. That pays
// only for a harness with a core and an hour to itself, among enough cores to vary the engines.
bool affords_all_engines(const Options& options, size_t workers, size_t harnesses) {
  constexpr size_t kLeastWorkers = 4;
  constexpr double kLeastSeconds = 3600;
  const double cores_each = static_cast<double>(workers) / static_cast<double>(harnesses);
  const double seconds = options.common.duration_seconds.value_or(kLeastSeconds);
  return workers >= kLeastWorkers && cores_each >= 1 && seconds * cores_each >= kLeastSeconds;
}

// A parked fuzzer holds its target and the sanitized builds in memory.
size_t instance_limit(const Options& options, size_t workers) {
  constexpr uint64_t kMemoryEachMb = 512;
  const size_t limit = options.common.max_instances.value_or(
      std::max<size_t>(2 * workers, ensemble::memory_mb() / kMemoryEachMb));
  if (limit >= workers) return limit;
  throw Error("--max-instances is {}, but each of the {} workers needs one", limit, workers);
}

store::ProjectManifest manifest_for(const Options& options, size_t workers) {
  const ensemble::Options& common = options.common;
  store::ProjectManifest manifest{.seed = common.seed.value_or(std::random_device()()),
                                  .created_unix_ms = unix_ms_now()};
  if (store::is_project(common.harness.out)) manifest = store::read_project(common.harness.out);
  manifest.version = product_version();
  manifest.command = common.command_line;
  manifest.directory = std::filesystem::current_path();
  manifest.scheduler = common.scheduler;
  manifest.workers = workers;
  manifest.ending.clear();
  for (store::ProjectHarness& harness : manifest.harnesses) harness = {harness.name};
  return manifest;
}

// Enters each harness in the manifest too. Its ensemble keeps the default scheduler for its
// engines.
void plan_harnesses(const Options& options, const std::vector<harness::Request>& requests,
                    store::ProjectManifest& manifest, Plan& plan) {
  std::vector<store::ProjectHarness>& known = manifest.harnesses;
  for (const harness::Request& request : requests) {
    const size_t place =
        std::ranges::find(known, request.name, &store::ProjectHarness::name) - known.begin();
    if (place == known.size()) known.push_back({request.name});
    known[place].in_last_run = true;
    plan.harnesses.resize(known.size());
    plan.harnesses[place] = {.command_line = options.common.command_line,
                             .harness = request,
                             .turn_seconds = options.common.turn_seconds,
                             .engines = options.common.engines,
                             .seed = manifest.seed + place};
  }
}

void plan_rota(const Options& options, const store::ProjectManifest& manifest, Plan& plan) {
  plan.rota = {ensemble::scheduler_options(options.common), options.has_fixed_turn};
  scheduling::Options& scheduler = plan.rota.scheduler;
  scheduler.engines = manifest.harnesses.size();
  scheduler.workers = plan.cores.size();
  scheduler.seed = manifest.seed;
  if (const std::optional<double> seconds = options.common.duration_seconds) {
    plan.rota.duration_ms = ensemble::milliseconds_in(*seconds);
    scheduler.budget_ms = store::read_clock(plan.out) + ensemble::milliseconds_in(*seconds);
  }
}

std::string engines_text(const Options& options, const Plan& plan) {
  const std::vector<std::string>& named = options.common.engines;
  if (!named.empty()) return fmt::format("engines {}", fmt::join(named, ","));
  return plan.wants_one_engine ? "the strongest engine only" : "all engines";
}

// Null without --share.
std::unique_ptr<share::Node> join_share(const Options& options,
                                        const std::vector<harness::Request>& harnesses,
                                        const Plan& plan, ensemble::Display& display) {
  if (!options.common.share.is_wanted()) return nullptr;
  share::Node::Plan own{.options = options.common.share,
                        .identity = identity_of(options),
                        .out = plan.out,
                        .workers = plan.cores.size(),
                        .say = [&display](const std::string& text) { display.say(text); }};
  for (const harness::Request& request : harnesses) own.harnesses.insert(request.name);
  return std::make_unique<share::Node>(std::move(own));
}

// Returns whether every harness could be fuzzed.
bool conclude(const Lender& lender, const store::ProjectManifest& manifest,
              ensemble::Display& display) {
  display.show_ending(lender.ending(), lender.status());
  if (const std::vector<std::string> names = lender.unreached(); !names.empty()) {
    display.say(fmt::format("{} had no turn, and will be first in the next run: {}",
                            counted(names.size(), "harness", "es"), fmt::join(names, ", ")));
  }
  bool all_ran = true;
  for (const store::ProjectHarness& harness : manifest.harnesses) {
    if (harness.problem.empty()) continue;
    all_ran = false;
    fmt::print(stderr, "adarare: {} could not be fuzzed: {}\n", harness.name,
               printable(harness.problem));
  }
  return all_ran;
}

}  // namespace

bool run(const Options& options, const std::vector<harness::Request>& harnesses) {
  const std::filesystem::path& out = options.common.harness.out;
  ensemble::Display display(options.keeps_stdout_clear ? stderr : stdout);
  Plan plan{.out = out,
            .cores = ensemble::choose_cores(options.common.workers,
                                            [&](const std::string& text) { display.say(text); })};
  plan.wants_one_engine = !affords_all_engines(options, plan.cores.size(), harnesses.size());
  plan.instance_limit = instance_limit(options, plan.cores.size());
  for (const std::string& name : options.common.engines) {
    engines::read_description(name, engines::installed_engines());  // Refuses a misspelt one.
  }

  if (store::is_ensemble(out)) {
    throw Error("{} is one target's ensemble. Give -o another folder.", out.string());
  }
  const std::unique_ptr<share::Node> node = join_share(options, harnesses, plan, display);
  plan.node = node.get();
  const bool is_resume = store::is_project(out);
  const FileDescriptor lock = ensemble::take_folder(out, is_resume, "a project");
  store::ProjectManifest manifest = manifest_for(options, plan.cores.size());
  plan_harnesses(options, harnesses, manifest, plan);
  plan_rota(options, manifest, plan);
  store::write_project(out, manifest);
  display.say(fmt::format("{} {}: {}, workers {}, scheduler {}, {}",
                          is_resume ? "resuming" : "starting", out.string(),
                          counted(harnesses.size(), "harness", "es"), plan.cores.size(),
                          manifest.scheduler, engines_text(options, plan)));
  ensemble::keep_to(plan.cores);
  ensemble::set_own_limits();

  const store::FailureNote note(out);
  try {
    Lender lender(std::move(plan), manifest, display);
    ensemble::drive(lender, display, node.get());
    manifest.ending = dispatch::ending_name(lender.ending());
    store::write_project(out, manifest);
    if (node) node->leave(manifest.ending);
    return conclude(lender, manifest, display);
  } catch (const std::exception& failure) {
    note.write(failure.what());
    throw;
  }
}

}  // namespace adarare::project
