// The counters live in the profile's file, so no ending loses them. But llvm-cov derives most
// counts by subtraction, and after a crash would take the rest of each unfinished block for run. So
// the profile of a server that saw a failure is put aside, and its other inputs run again.

#include "tools/results/coverage/replay.h"

#include <algorithm>
#include <deque>
#include <fstream>
#include <map>
#include <mutex>
#include <thread>

#include "libadarare/exec/fork_server.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "tools/results/triage/jobs.h"
#include "tools/results/triage/subject.h"

namespace adarare::coverage {
namespace fs = std::filesystem;
namespace {

// Inputs that fail only now and then could spoil every round, so the last one stands.
constexpr int kMostRounds = 3;

struct Task {
  size_t build;
  fs::path input;  // Empty for the run that gives an empty corpus a profile.
};

// The runs of one server, which share a profile.
struct Shift {
  size_t build;
  fs::path folder;
  std::unique_ptr<triage::BorrowedFile> borrowed;
  std::unique_ptr<exec::ForkServer> server;
  std::vector<Task> passed;
  uint64_t crashed = 0;
  uint64_t hung = 0;
  bool is_spoilt = false;

  void open(exec::Target target) {
    if (!target.input_name.empty() && target.input_file.empty() && !target.reads_standard_input()) {
      target.input_file = folder / target.input_name;
    } else {
      borrowed = std::make_unique<triage::BorrowedFile>(target.input_file);
    }
    // %m adds to one file for each program or library, and %c keeps the counters in that file.
    target.variables.set("LLVM_PROFILE_FILE", folder / "profiles" / "%m%c.profraw");
    fs::create_directories(folder / "profiles");
    server = std::make_unique<exec::ForkServer>(std::move(target), folder, std::nullopt);
  }

  void close() {
    server.reset();
    borrowed.reset();
  }

  void run(const Task& task) {
    std::error_code gone;  // A running campaign may have replaced it.
    const uintmax_t size = task.input.empty() ? 0 : fs::file_size(task.input, gone);
    if (gone) return;
    std::string bytes(std::min<uintmax_t>(size, exec::kLargestInput), '\0');
    std::ifstream file(task.input, std::ios::binary);
    if (size > 0 && !file) throw Error("cannot read {}.", printable(task.input.native()));
    bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());

    const exec::Verdict verdict = server->run(bytes);
    is_spoilt |= verdict != exec::Verdict::kExited || task.input.empty();
    if (task.input.empty()) return;
    if (verdict == exec::Verdict::kExited) passed.push_back(task);
    crashed += verdict == exec::Verdict::kCrashed ? 1 : 0;
    hung += verdict == exec::Verdict::kHung ? 1 : 0;
  }
};

// Tasks come in the order of their builds, so each thread has one server at a time.
std::deque<Shift> run_round(const std::vector<Build>& builds, const std::vector<Task>& tasks,
                            size_t jobs, const fs::path& folder, std::string_view verb) {
  std::deque<Shift> shifts;
  std::map<std::thread::id, Shift*> current;
  std::mutex mutex;
  triage::in_parallel(tasks.size(), jobs, verb, [&](size_t index) {
    const Task& task = tasks[index];
    std::unique_lock lock(mutex);
    Shift*& shift = current[std::this_thread::get_id()];
    if (shift == nullptr || shift->build != task.build) {
      if (shift != nullptr) shift->close();
      shifts.push_back({task.build, folder / std::to_string(shifts.size())});
      shift = &shifts.back();
      shift->open(builds[task.build].target);
    }
    lock.unlock();
    shift->run(task);
  });
  for (Shift& shift : shifts) shift.close();
  return shifts;
}

}  // namespace

std::vector<Profiles> replay_corpora(const std::vector<Build>& builds, size_t jobs,
                                     const fs::path& scratch) {
  std::vector<Task> tasks;
  for (size_t index = 0; index < builds.size(); ++index) {
    for (const campaign::SavedInput& input : builds[index].corpus)
      tasks.push_back({index, input.path});
    if (builds[index].corpus.empty()) tasks.push_back({index});
    if (!builds[index].target.input_file.empty()) jobs = 1;
  }

  std::vector<Profiles> results(builds.size());
  for (int round = 1; !tasks.empty(); ++round) {
    const std::deque<Shift> shifts = run_round(builds, tasks, jobs, scratch / std::to_string(round),
                                               round == 1 ? "Replayed" : "Replayed again");
    tasks.clear();
    for (const Shift& shift : shifts) {
      Profiles& result = results[shift.build];
      result.crashed += shift.crashed;
      result.hung += shift.hung;
      const bool stands = !shift.is_spoilt || round == kMostRounds;
      if (!stands) tasks.insert(tasks.end(), shift.passed.begin(), shift.passed.end());
      for (const fs::path& profile : fs::directory_iterator(shift.folder / "profiles")) {
        (stands ? result.counted : result.spoilt).push_back(profile);
      }
    }
    std::stable_sort(tasks.begin(), tasks.end(),
                     [](const Task& left, const Task& right) { return left.build < right.build; });
  }
  return results;
}

}  // namespace adarare::coverage
