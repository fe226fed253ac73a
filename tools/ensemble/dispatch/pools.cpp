#include "tools/ensemble/dispatch/pools.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tools/ensemble/store/folder.h"

namespace adarare::dispatch {
namespace {

constexpr const char* kCollectedMark = ".carol_collected";

}  // namespace

std::vector<std::filesystem::path> Member::take_imports(const Store& store) {
  std::vector<std::filesystem::path> imports;
  // afl-fuzz chooses its time limit from its first few inputs, and that must suit every seed.
  for (const auto& [run_ms, position] : store.slowest_seeds()) {
    if (next_import == 0 && found.insert(position).second)
      imports.push_back(store.path_at(position));
  }
  for (; next_import < store.corpus().size(); ++next_import) {
    if (!found.contains(next_import)) imports.push_back(store.path_at(next_import));
  }
  found.clear();
  return imports;
}

// A mark that cannot be written only costs the next run some time.
void mark_collected(const std::filesystem::path& folder) {
  const FileDescriptor mark(
      open((folder / kCollectedMark).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
}

bool is_collected(const std::filesystem::path& folder) {
  return std::filesystem::exists(folder / kCollectedMark);
}

Pools::Pools(const std::filesystem::path& out, const std::vector<const engines::Engine*>& engines,
             size_t limit, Say say)
    : folder_(out / store::kInstancesFolder), limit_(limit), say_(std::move(say)) {
  std::filesystem::create_directories(folder_);
  for (const auto& earlier : store::list_instances(out)) last_number_ = earlier.number;
  for (const engines::Engine* engine : engines) {
    pools_.push_back({.engine = engine});
    states_.push_back({.available = engine != nullptr});
  }
}

Member Pools::take(size_t engine) {
  Pool& pool = pools_[engine];
  Member member{.engine = engine, .failures_when_sound = pool.failures};
  if (pool.parked.empty()) {
    if (living_ >= limit_) make_room();
    member.folder = folder_ / store::instance_name(pool.engine->name(), ++last_number_);
    member.instance = pool.engine->create(member.folder);
    ++living_;
  } else {
    member = std::move(pool.parked.back());
    pool.parked.pop_back();
  }
  ++states_[engine].running;
  return member;
}

void Pools::replace(Member& member) {
  --states_[member.engine].running;
  dismiss(member);
  member = take(member.engine);
}

void Pools::give_back(Member member, bool has_failed) {
  Pool& pool = pools_[member.engine];
  --states_[member.engine].running;
  if (has_failed) {
    count_failure(member);
  } else if (++pool.sound_turns >= kTurnsToRecover) {
    pool.failures_in_a_row = 0;
  }
  if (has_failed || is_retired(member.engine)) {
    dismiss(member);
  } else {
    member.failures_when_sound = pool.failures;
    pool.parked.push_back(std::move(member));
  }
}

void Pools::close() {
  for (Pool& pool : pools_) dismiss_parked(pool);
}

bool Pools::any_available() const {
  return std::any_of(states_.begin(), states_.end(),
                     [](const scheduling::EngineState& state) { return state.available; });
}

bool Pools::is_retired(size_t engine) const {
  return pools_[engine].engine != nullptr && !states_[engine].available;
}

size_t Pools::instances(size_t engine) const {
  return pools_[engine].parked.size() + states_[engine].running;
}

void Pools::make_room() {
  const auto has_fewer_parked = [](const Pool& left, const Pool& right) {
    return left.parked.size() < right.parked.size();
  };
  auto& parked = std::max_element(pools_.begin(), pools_.end(), has_fewer_parked)->parked;
  if (parked.empty()) return;
  dismiss(parked.front());
  parked.erase(parked.begin());
}

void Pools::count_failure(const Member& member) {
  if (is_retired(member.engine)) return;
  Pool& pool = pools_[member.engine];
  const std::string& name = pool.engine->name();
  say_(fmt::format("{} failed: {}", member.folder.filename().string(), member.instance->problem()));
  // Instances that fail together, running or parked, count once, so that the engine does get its
  // restarts.
  if (member.failures_when_sound != pool.failures) return;
  ++pool.failures;
  pool.sound_turns = 0;
  if (++pool.failures_in_a_row < kFailuresToRetire) {
    say_(fmt::format("{} will be restarted", name));
    return;
  }
  states_[member.engine].available = false;
  dismiss_parked(pool);
  say_(fmt::format("{} is retired after {} failures", name, kFailuresToRetire));
}

void Pools::dismiss(Member& member) {
  member.instance.reset();
  mark_collected(member.folder);
  --living_;
}

void Pools::dismiss_parked(Pool& pool) {
  for (Member& member : pool.parked) dismiss(member);
  pool.parked.clear();
}

}  // namespace adarare::dispatch
