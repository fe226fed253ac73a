#include "tools/ensemble/engines/signalled_instance.h"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <utility>

#include "libadarare/support/process_table.h"
#include "libadarare/support/text.h"

namespace adarare::engines {
namespace {

// Its state as ps shows it.
char state_of(pid_t process) {
  const auto status = status_of(process);
  return status ? status->state : 'Z';
}

}  // namespace

SignalledInstance::SignalledInstance(std::shared_ptr<const Plan> plan,
                                     const std::filesystem::path& folder)
    : ProcessInstance(std::move(plan), folder),
      imports_(this->folder()),
      is_ready_(this->plan().description().ready.empty()) {}

void SignalledInstance::prepare_first_turn(Files seeds) {
  imports_.add_seeds(seeds);
  for (const std::filesystem::path pattern : plan().description().places.finds) {
    create_directories(folder() / pattern.parent_path());
  }
}

void SignalledInstance::resume(Files imports) {
  const uintmax_t longest = plan().job().max_len.value_or(UINTMAX_MAX);
  imports_.add_imports(imports, plan().fixes_size() ? limits().max_size : longest);
  prune_failures();
  const std::vector<pid_t> alive = held_.empty() ? std::vector<pid_t>() : tree().processes();
  for (; !held_.empty(); held_.pop_back()) {
    if (std::find(alive.begin(), alive.end(), held_.back()) != alive.end())
      kill(held_.back(), SIGCONT);
  }
  ended_ready_ = false;
  is_counting_ = is_ready_;
  counted_until_ = Clock::now();
}

void SignalledInstance::ask_to_park() {
  count_time();
  is_counting_ = false;
  asked_to_park_ = Clock::now();
  try_to_suspend();
}

State SignalledInstance::observe() {
  const bool has_parked = is_stopping() && try_to_suspend();
  read_log();
  count_time();
  is_counting_ = is_ready_ && !is_stopping();
  imports_.restamp();
  // A fuzzer that crashes as soon as it is ready may never be caught running, yet uses up its turn.
  const bool has_run = std::exchange(ended_ready_, false) || is_ready_;
  if (has_parked) return State::kParked;
  return has_run ? State::kRunning : State::kStarting;
}

// An exit is ordinary if it left a crash or a hang, perhaps under a name that was already there.
bool SignalledInstance::carries_on() {
  constexpr int kMostFalseStarts = 3;
  held_.clear();
  read_log();
  earlier_executions_ += std::exchange(executions_, 0);
  is_counting_ = false;
  ended_ready_ = std::exchange(is_ready_, plan().description().ready.empty());

  bool explained = false;
  bool withdrew = false;
  for (const std::filesystem::path& file : collector().failures()) {
    const auto written = last_write_time(file);
    if (std::exchange(failures_[file], written) == written) continue;
    explained = true;
    withdrew |= imports_.withdraw(file);  // It would end every later run as well.
  }
  imports_.restamp();
  false_starts_ = ended_ready_ || withdrew ? 0 : false_starts_ + 1;
  return explained && false_starts_ < kMostFalseStarts;
}

// Such fuzzers report their executions too seldom, so CPU time stands in. The unit is coarse enough
// that the ticking of a watchdog thread does not count.
uint64_t SignalledInstance::progress() {
  constexpr std::chrono::milliseconds kUnit{50};
  std::chrono::milliseconds cpu_time{};
  for (const pid_t process : tree().processes()) {
    if (const auto status = status_of(process)) cpu_time += status->cpu_time;
  }
  return cpu_time / kUnit + usage().executions;
}

bool SignalledInstance::try_to_suspend() {
  constexpr std::chrono::seconds kLongestCourtesy{5};  // A static program loads no handler.
  constexpr std::chrono::milliseconds kSettling{50};
  const std::vector<pid_t> processes = tree().processes();
  if (processes.empty()) return false;
  const Clock::duration waited = Clock::now() - asked_to_park_;
  const pid_t program = processes.front();
  if (state_of(program) != 'T') {
    const bool asks = plan().description().suspension == Suspension::kAlarm;
    kill(program, asks && waited < kLongestCourtesy ? SIGTSTP : SIGSTOP);
    return false;
  }
  hold(program);

  // A child may stop itself as a sign to its parent, as honggfuzz's do, and must then stay stopped.
  // So the children get a moment to come to rest, and only those that we stop are continued.
  if (processes.size() > 1 && waited < kSettling) return false;
  bool all_at_rest = true;
  for (const pid_t process : processes) {
    const char state = state_of(process);
    if (state == 'T' || state == 't' || state == 'Z') continue;
    // One that waits for a disk, or for its child of vfork, stops before it runs again.
    all_at_rest = all_at_rest && state == 'D';
    kill(process, SIGSTOP);
    hold(process);
  }
  return all_at_rest;
}

void SignalledInstance::hold(pid_t process) {
  if (std::find(held_.begin(), held_.end(), process) == held_.end()) held_.push_back(process);
}

// Every restart looks at each of these files, and a shallow bug leaves thousands.
void SignalledInstance::prune_failures() {
  constexpr size_t kMostKept = 100;
  if (failures_.size() <= kMostKept) return;
  std::erase_if(failures_, [&](const auto& entry) {
    return collector().was_collected(entry.first) && std::filesystem::remove(entry.first);
  });
}

void SignalledInstance::read_log() {
  const Description& engine = plan().description();
  for (const std::string& line : log().new_lines()) {
    is_ready_ = is_ready_ || line.find(engine.ready) != std::string::npos;
    for (const std::string& prefix : engine.executions) {
      if (!line.starts_with(prefix)) continue;
      const std::string_view rest = trim(std::string_view(line).substr(prefix.size()));
      uint64_t count = 0;
      std::from_chars(rest.data(), rest.data() + rest.size(), count);
      executions_ = std::max(executions_, count);
    }
  }
}

void SignalledInstance::count_time() {
  const Clock::time_point now = Clock::now();
  if (is_counting_) fuzzed_ += now - counted_until_;
  counted_until_ = now;
}

}  // namespace adarare::engines
