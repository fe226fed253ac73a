#include "tools/results/triage/replay.h"

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <list>
#include <sstream>
#include <thread>

#include "libadarare/exec/process_tree.h"
#include "libadarare/exec/target_variables.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"

namespace adarare::triage {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr uintmax_t kLargestOutput = 32 << 20;

// The report comes last, after whatever the target had to say.
std::string end_of_output(const fs::path& log) {
  constexpr std::streamoff kMostRead = 1 << 20;
  std::ifstream file(log, std::ios::binary | std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - kMostRead));
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

// The statuses that a shell and the dynamic loader give.
bool could_not_start(int status) {
  return WIFEXITED(status) && (WEXITSTATUS(status) == 126 || WEXITSTATUS(status) == 127);
}

std::string describe_exit(int status, std::string_view output) {
  constexpr size_t kMostQuoted = 200;
  std::string text = "the target " + exec::describe_status(status);
  const std::vector<std::string_view> lines = split_lines(trim(output));
  if (status == 0 || lines.empty()) return text;
  return fmt::format("{}, saying: {}", text, printable(lines.back().substr(0, kMostQuoted)));
}

volatile std::sig_atomic_t interrupted = 0;

class Attempt {
 public:
  Attempt(size_t index, const fs::path& input, HugeAllocation huge, const Target& target,
          const Limits& limits)
      : index_(index), huge_(huge), limits_(limits), started_(Clock::now()) {
    const fs::path copy = scratch_.path() / input.filename();
    std::error_code failure;
    if (!fs::copy_file(input, copy, failure)) {
      unreadable_ = "it cannot be read: " + failure.message();
      return;
    }
    const FileDescriptor standard_input =
        open_file(target.reads_standard_input() ? copy : "/dev/null", O_RDONLY);
    exec::Launch launch = {.command = target.command_for(copy),
                           .environment = Target::environment(huge),
                           .log = log(),
                           .files = {{0, standard_input.get()}},
                           .memory_limit_mb = limits.memory_mb,
                           .limit_program_too = true};
    exec::TargetVariables().add_to(launch);
    process_.emplace(launch);
  }

  // Nothing while it runs.
  std::optional<Outcome> poll() {
    if (!process_) return Outcome{.otherwise = unreadable_};
    if (const std::optional<int> status = process_->status()) {
      exited_ = true;
      const std::string output = end_of_output(log());
      return Outcome{read_crash(output, *status), huge_, describe_exit(*status, output),
                     could_not_start(*status)};
    }
    std::error_code unknown;
    if (fs::file_size(log(), unknown) > kLargestOutput) fs::resize_file(log(), 0, unknown);
    if (Clock::now() - started_ < limits_.timeout) return std::nullopt;
    return Outcome{.otherwise = fmt::format("the target was still running after {} s",
                                            limits_.timeout.count())};
  }

  size_t index() const { return index_; }
  bool may_try_again() const { return exited_ && huge_ == HugeAllocation::kReturnsNull; }

 private:
  fs::path log() const { return scratch_.path() / ".output"; }

  size_t index_;
  HugeAllocation huge_;
  const Limits& limits_;
  Clock::time_point started_;
  ScratchFolder scratch_;
  std::optional<exec::ProcessTree> process_;
  std::string unreadable_;
  bool exited_ = false;
};

}  // namespace

std::vector<Outcome> replay(const Target& target, const std::vector<fs::path>& inputs,
                            const Limits& limits,
                            const std::function<void(size_t done)>& progress) {
  // Leaving by an exception removes the scratch folders.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal, [](int) { interrupted = 1; });
  std::vector<Outcome> outcomes(inputs.size());
  std::list<Attempt> running;
  for (size_t next = 0, done = 0; done < inputs.size();) {
    for (; next < inputs.size() && running.size() < limits.jobs; ++next) {
      running.emplace_back(next, inputs[next], HugeAllocation::kReturnsNull, target, limits);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (interrupted != 0) throw Error("interrupted after {} of {} replays", done, inputs.size());
    for (auto attempt = running.begin(); attempt != running.end();) {
      std::optional<Outcome> outcome = attempt->poll();
      if (!outcome) {
        ++attempt;
        continue;
      }
      const size_t index = attempt->index();
      if (!outcome->crash && attempt->may_try_again()) {
        running.emplace_front(index, inputs[index], HugeAllocation::kIsReported, target, limits);
      } else {
        outcomes[index] = std::move(*outcome);
        progress(++done);
      }
      attempt = running.erase(attempt);
    }
  }
  return outcomes;
}

}  // namespace adarare::triage
