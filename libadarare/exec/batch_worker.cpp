#include "libadarare/exec/batch_worker.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <utility>

#include "libadarare/support/error.h"
#include "libadarare/support/inherited_file.h"

namespace adarare::exec {
namespace {

using namespace std::chrono_literals;

// For starting, and for reporting a child that was killed.
constexpr Duration kWorkerPatience = 60s;

std::string_view describe(BatchObstacle obstacle) {
  switch (obstacle) {
    case kBatchMakesTasks:
      return "it makes threads or processes, so main() cannot run twice in one process";
    case kBatchTooMuchMemory:
      return "it maps too much memory, as a sanitizer does, for main() to run twice in one process";
    case kBatchLacksSystem:
      return "running main() twice in one process needs Linux 5.9, seccomp and /proc";
    case kBatchHasIjon:
      return "it has IJON's feedback, which only afl-fuzz can judge";
    default:
      return "its input cannot be written";
  }
}

}  // namespace

BatchWorker::BatchWorker(const BatchTarget& setup, const SharedSegment& orders)
    : orders_(*reinterpret_cast<BatchOrders*>(orders.bytes().data())),
      reports_(*reinterpret_cast<BatchReports*>(reports_segment_.bytes().data())),
      memory_(setup.target.limits.map_size),
      go_(eventfd(0, EFD_CLOEXEC)),
      done_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      standard_input_(memory_file("")),
      server_(launch(setup, orders), memory_),
      timeout_(std::chrono::milliseconds(setup.target.limits.timeout_ms)) {
  shake_hands();
  orders_.map_lines = (server_.handshake().map_size + kBatchLineSize - 1) / kBatchLineSize;
  map_size_ = size_t{orders_.map_lines} * kBatchLineSize;
}

Launch BatchWorker::launch(const BatchTarget& setup, const SharedSegment& orders) const {
  const Target& target = setup.target;
  const std::string& file = target.input_file.native();
  if (file.size() >= sizeof orders_.input_file) throw Error("its input's path is too long");
  std::ranges::copy(file, orders_.input_file);
  orders_.reports_id = reports_segment_.id();
  orders_.is_persistent = target.runtime.is_persistent ? 1 : 0;
  orders_.skips_prologue = 1;
  orders_.has_avx2 = usable_scanners().back().name == "avx2" ? 1 : 0;
  orders_.crash_status = setup.crash_status.value_or(-1);
  // The runtime attaches these beside all that afl-fuzz's copy has.
  const size_t own = orders.bytes().size() + memory_.map.bytes().size();
  orders_.address_limit = setup.address_limit == 0 ? 0 : setup.address_limit + own;

  Launch launch = target.fork_server(file);
  launch.environment[ADARARE_BATCH_VARIABLE] = std::to_string(orders.id());
  launch.files = {{kBatchGoDescriptor, go_.get()},
                  {kBatchDoneDescriptor, done_.get()},
                  {kBatchInputDescriptor, standard_input_.get()}};
  if (file.empty()) launch.files[STDIN_FILENO] = standard_input_.get();
  return launch;
}

void BatchWorker::shake_hands() {
  const Time deadline = Clock::now() + kWorkerPatience;
  while (!server_.shake_hands()) {
    if (Clock::now() > deadline) throw Error("its fork server did not start within a minute");
    wait(10ms);
  }
}

BatchWorker::Round BatchWorker::run(uint32_t first, uint32_t count, Duration limit) {
  // A process may have ended since its last round, as when that was the last of its loop.
  if (has_process_ && (has_ended() || reports_.obstacle != kBatchNoObstacle)) retire();
  if (has_process_) retire_if_grown(Clock::now());
  if (!has_process_) start_process();
  orders_.first = first;
  orders_.count = count;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  ++orders_.round;
  eventfd_write(go_.get(), 1);

  const bool timed_out = !await_round(limit);
  if (timed_out) retire();
  const Round round = read_round(first, count, timed_out);
  runs_in_process_ += round.finished - first + (round.fatal ? 1 : 0);
  was_ever_ready_ = was_ever_ready_ || reports_.is_ready != 0;
  if (runs_in_process_ > 0) false_starts_ = 0;
  if (has_ended()) retire();
  if (!has_process_ && runs_in_process_ == 0) note_false_start();
  return round;
}

void BatchWorker::start_process() {
  std::memset(memory_.map.bytes().data(), 0, map_size_);
  reports_.is_ready = 0;
  reports_.obstacle = kBatchNoObstacle;
  reports_.stop = kBatchStoppedPlainly;
  reports_.round = orders_.round;
  server_.request_run();
  has_process_ = true;
  runs_in_process_ = 0;
  first_memory_.reset();
}

// Returns false if a job ran out of time. The worker's clock may be faked, so ours judges that: a
// job is late once it has been seen running for the whole limit.
bool BatchWorker::await_round(Duration limit) {
  constexpr int kLooksInATimeout = 8;
  // The signal may have been Ctrl-C, which is not to wait for a long timeout.
  constexpr Duration kTimeoutAfterSignal = 200ms;
  constexpr Duration kPatienceAfterSignal = 2s;
  uint32_t watched = 0;
  Time since = Clock::now();
  while (true) {
    const Duration timeout = was_interrupted_ ? std::min(limit, kTimeoutAfterSignal) : limit;
    const Duration patience = was_interrupted_ ? kPatienceAfterSignal : timeout_ + kWorkerPatience;
    wait(timeout / kLooksInATimeout);
    const bool has_begun = reports_.round == orders_.round;
    const uint32_t started = has_begun ? reports_.started : 0;
    const bool is_in_job = has_begun && started != reports_.finished;
    if (has_ended() || (has_begun && !is_in_job && reports_.stop != kBatchIsRunning)) return true;
    if (server_.descriptor() < 0) throw Error("its fork server has gone");
    const Time now = Clock::now();
    if (std::exchange(watched, started) != started) since = now;
    if (now - since >= (is_in_job ? timeout : patience)) return false;
  }
}

// The target can write anything over its reports.
BatchWorker::Round BatchWorker::read_round(uint32_t first, uint32_t count, bool timed_out) const {
  if (reports_.round != orders_.round) return {first};
  Round round = {std::clamp(uint32_t{reports_.finished}, first, count)};
  if (reports_.started == round.finished || round.finished == count) {
    const uint32_t stop = reports_.stop;
    if (stop <= kBatchStoppedAtCrash) round.stop = static_cast<BatchStop>(stop);
    return round;
  }
  const int status = server_.status().value_or(0);
  const bool has_crashed =
      WIFSIGNALED(status) || (WIFEXITED(status) && WEXITSTATUS(status) == orders_.crash_status);
  round.fatal = timed_out ? Outcome::kTimedOut : has_crashed ? Outcome::kCrashed : Outcome::kOk;
  return round;
}

void BatchWorker::retire() {
  if (!std::exchange(has_process_, false)) return;
  const Time deadline = Clock::now() + kWorkerPatience;
  while (!has_ended()) {
    if (server_.descriptor() < 0 || Clock::now() > deadline) {
      throw Error("its fork server has gone");
    }
    server_.kill_child();
    wait(10ms);
  }
  const auto obstacle = static_cast<BatchObstacle>(
      std::min<uint32_t>(uint32_t{reports_.obstacle}, kBatchLastingCall));
  if (obstacle != kBatchNoObstacle && obstacle != kBatchLastingCall) {
    throw Error("{}", describe(obstacle));
  }
  // A fork for each input costs more here than in afl-fuzz, since it also takes a snapshot.
  constexpr uint32_t kMostShortLives = 32;
  const bool was_short = obstacle == kBatchLastingCall && runs_in_process_ <= 1;
  short_lives_ = was_short ? short_lives_ + 1 : 0;
  if (short_lives_ == kMostShortLives) {
    throw Error("every run makes system call {}, which cannot be undone", uint32_t{reports_.call});
  }
}

bool BatchWorker::include_prologue() {
  retire();
  return std::exchange(orders_.skips_prologue, 0) != 0;
}

void BatchWorker::note_false_start() {
  constexpr uint32_t kMostFalseStarts = 3;
  const int status = server_.status().value_or(0);
  if (WIFSTOPPED(status)) throw Error("its __AFL_LOOP is not in the program itself");
  // AFL++ 4.04c's driver leaves its loop out when it is given a file.
  if (!was_ever_ready_) orders_.is_persistent = 0;
  if (++false_starts_ > kMostFalseStarts) {
    throw Error("it {} before it took an input", describe_status(status));
  }
}

// A loop that leaks would reach its limit, or fill the machine, far sooner than under afl-fuzz.
void BatchWorker::retire_if_grown(Time now) {
  constexpr uint64_t kMostGrowth = 256 << 20;
  if (now < next_memory_check_ && first_memory_) return;
  next_memory_check_ = now + 10ms;
  std::array<char, 128> text{};
  fmt::format_to_n(text.data(), text.size() - 1, "/proc/{}/statm", server_.child());
  const FileDescriptor file(open(text.data(), O_RDONLY | O_CLOEXEC));
  text = {};
  if (read(file.get(), text.data(), text.size() - 1) <= 0) return;
  char* rest = nullptr;
  const auto page = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  const Memory memory = {page * std::strtoull(text.data(), &rest, 10),
                         page * std::strtoull(rest, nullptr, 10)};
  const Memory first = first_memory_.value_or(memory);
  first_memory_ = first;
  const uint64_t limit = orders_.address_limit;
  if (memory.resident > first.resident + kMostGrowth ||
      (limit > first.mapped && memory.mapped > std::midpoint(first.mapped, limit))) {
    retire();
  }
}

void BatchWorker::wait(Duration longest) {
  std::array<pollfd, 2> sources = {{{done_.get(), POLLIN}, {server_.descriptor(), POLLIN}}};
  const timespec limit = {longest / 1s, (longest % 1s) / 1ns};
  if (ppoll(sources.data(), sources.size(), &limit, nullptr) < 0) was_interrupted_ = true;
  eventfd_t wakes = 0;
  if (sources[0].revents != 0) eventfd_read(done_.get(), &wakes);
  if (sources[1].revents != 0) server_.receive();
}

}  // namespace adarare::exec
