#include "libadarare/afl/sanitizers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "libadarare/afl/screen.h"
#include "libadarare/afl/target_copy.h"
#include "libadarare/exec/edge_set.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"

namespace adarare::afl {
namespace {

constexpr const char* kBudgetSetting = "AFL_ADARARE_SANITIZE_BUDGET";

}  // namespace

Sanitizers::Sanitizers(const Invocation& invocation, engine::Engine& engine)
    : invocation_(invocation),
      engine_(engine),
      share_(engine.settings().real(kBudgetSetting) / 100),
      is_allowed_(sanitize::sanitizers_are_allowed()) {
  const bool is_meant_to_repeat = engine.settings().text("AFL_ADARARE_CLOCK") == "executions";
  if (is_allowed_ && share_ > 0)
    relay_.emplace(invocation.folder, engine.edges(), !is_meant_to_repeat);
}

Sanitizers::~Sanitizers() {
  constexpr std::chrono::milliseconds kLastChecks{500};
  try {
    settle_find();
    if (const size_t left = inspection_ ? inspection_->finish(kLastChecks) : 0; left > 0) {
      engine::warn(
          fmt::format("no sanitizer has run {} of the queue yet. Resume, or give the queue to "
                      "`adarare replay`.",
                      counted(left, "input")));
    }
  } catch (const std::exception& problem) {
    warn_unsaved_(problem.what());
  }
  if (host_ != nullptr) publish();
}

void Sanitizers::start(Host& host) {
  host_ = &host;
  try {
    tally_ = sanitize::read_tally(invocation_.folder).value_or(sanitize::Tally());
  } catch (const Error& problem) {
    engine::warn(fmt::format("{} What the sanitizers found will be saved again.", problem.what()));
  }
  if (std::exchange(tally_.target, engine_.target()) != engine_.target()) tally_.faults = {};
  tally_.warning.clear();
  try {
    start_inspection();
  } catch (const std::exception& cause) {
    inspection_.reset();
    warn_unchecked(fmt::format("no sanitized build is run: {}.", cause.what()));
  }
  publish();
}

void Sanitizers::start_inspection() {
  if (!invocation_.target || invocation_.arguments.value_of('w')) return;
  const std::filesystem::path& program = *invocation_.target;
  const std::vector<exec::SanitizedBuild> builds = exec::find_sanitized_builds(program);
  if (const auto warning = sanitize::blindness_warning(program, builds)) warn_unchecked(*warning);
  if (builds.empty()) return;
  if (!is_allowed_) throw Error("ADARARE_SANITIZE is 0");
  if (!relay_) throw Error("{} is 0, as in any profile but the default", kBudgetSetting);

  const exec::Target target = copy_of_target(invocation_);
  relay_->start();
  builds_folder_.emplace(invocation_.folder);
  sanitize::Inspection::Listener listener = {
      .on_find = [this](const auto& fault, std::string_view input) { save_find(fault, input); },
      .on_loss =
          [this](const std::string& build, std::string_view cause) {
            warn_unchecked(sanitize::loss_warning(build, cause));
          }};
  inspection_.emplace(share_, tally_, std::move(listener), host_->wall_now());
  for (const exec::SanitizedBuild& build : builds) {
    const std::filesystem::path folder = builds_folder_->path() / build.name;
    inspection_->add_build(std::make_unique<sanitize::Checker>(
                               build.name, exec::sanitized_target(target, build, folder / "bin"),
                               folder, tally_.faults, std::nullopt),
                           input_sizes(invocation_.arguments));
  }
  // The last to be added are checked first, and those are the seeds that run the aim's lines.
  std::vector<SeedId> seeds(engine_.seeds().size());
  std::iota(seeds.begin(), seeds.end(), 0);
  if (const schedule::Aim* aim = engine_.search() != nullptr ? engine_.search()->aim() : nullptr) {
    std::stable_partition(seeds.begin(), seeds.end(),
                          [&](SeedId seed) { return !aim->runs_lines(seed); });
  }
  // afl-fuzz has told the user of the seeds that fail by themselves.
  for (const SeedId seed : seeds) {
    const corpus::Seed& entry = engine_.seeds()[seed];
    const bool may_fail = host_->had_dry_run() ? host_->failed_in_dry_run(seed) : entry.disabled;
    if (entry.files > 0 && !may_fail) inspection_->add_entry(entry.file);
  }
  host_->on_run = [this](const Execution& run) { observe(run); };
  if (engine::Search* search = engine_.search()) {
    search->on_extreme = [this](Bytes bytes) { inspection_->offer_extreme(bytes); };
  }
}

void Sanitizers::add_find(const char* file) {
  if (inspection_) inspection_->add_entry(file);
}

void Sanitizers::before_run(Bytes bytes, const exec::Origin& origin) {
  if (!inspection_) return;
  relay_->before_run(origin);
  if (origin.maker == exec::kAfl) afl_input_.reset(bytes, mutate::kMaxInputSize);
}

void Sanitizers::observe(const Execution& reported) {
  Execution run = reported;
  exec::Origin& origin = run.input.origin;
  if (origin.kind != exec::Origin::kFresh || !origin.is_mutant()) return;
  if (run.edge_set == 0 && !run.trace.empty()) run.edge_set = exec::hash_edge_set(run.trace);
  if (!origin.seed) origin.seed = engine_.selected();
  const Bytes bytes = origin.maker == exec::kAfl ? afl_input_.bytes() : run.input.bytes;
  if (run.edge_set != 0 && !bytes.empty()) inspection_->offer(bytes, run);
}

void Sanitizers::work() {
  if (inspection_) host_->skip(inspection_->work(host_->wall_now()));
  if (exec::Clock::now() >= next_publication_) publish();
}

std::optional<exec::Input> Sanitizers::next_find(size_t max_size) {
  return finds_waiting() > 0 ? relay_->next(max_size) : std::nullopt;
}

void Sanitizers::settle_find() {
  if (relay_) relay_->settle();
}

void Sanitizers::save_find(const sanitize::Fault& fault, std::string_view input) {
  relay_->save(input, fmt::format("op:{}-{}", fault.build, fault.name));
  engine::warn(fmt::format("{} reports {}. The input is in {}, for `adarare triage`.",
                           sanitize::build_title(fault.build), fault.name,
                           printable((invocation_.folder / "crashes").native())));
  publish();
}

void Sanitizers::warn_unchecked(std::string warning) {
  engine::warn(warning);
  tally_.warning = std::move(warning);
}

// To the tally, and to the screen.
void Sanitizers::publish() noexcept {
  constexpr std::chrono::seconds kInterval{1};
  next_publication_ = exec::Clock::now() + kInterval;
  try {
    tally_.builds = inspection_ ? inspection_->builds() : std::vector<std::string>();
    if (!tally_.warning.empty()) {
      show_under_screen(Row::kSanitizers, "AdaRare: " + tally_.warning);
    }
    if (std::exchange(is_saved_for_good_, !inspection_)) return;
    sanitize::write_tally(invocation_.folder, tally_);
  } catch (const std::exception& problem) {
    warn_unsaved_(problem.what());
  }
}

}  // namespace adarare::afl
