#include "libadarare/exec/batch_executor.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "libadarare/support/error.h"

namespace adarare::exec {
namespace {

// A batch takes no more inputs beyond these, so that it is still in the cache when it runs.
constexpr size_t kBatchBytes = 128 << 10;
constexpr size_t kBatchArms = 16 << 10;

constexpr size_t in_whole_lines(size_t size) {
  return (size + kLineSize - 1) / kLineSize * kLineSize;
}

}  // namespace

BatchExecutor::Layout::Layout(size_t sites, size_t map_room)
    : inputs(in_whole_lines(sizeof(BatchOrders))),
      lone_input(inputs + kBatchBytes + kLargestInput),
      arms(lone_input + kLargestInput),
      seen(arms + in_whole_lines((kBatchArms + sites) * sizeof(uint32_t))),
      end(seen + in_whole_lines(map_room)) {
  constexpr size_t kMostSites = 1 << 24;
  if (sites > kMostSites) throw Error("it has more than {} comparisons", kMostSites);
}

BatchExecutor::BatchExecutor(const BatchTarget& setup, size_t sites)
    : sites_(sites),
      least_size_(setup.sizes.least),
      layout_(sites, setup.target.limits.map_size),
      orders_(layout_.end),
      worker_(setup, orders_),
      novelty_(orders_.bytes().subspan(layout_.seen, worker_.trace().size())) {
  orders().seen_offset = layout_.seen;
}

std::span<uint32_t> BatchExecutor::arms() const {
  return {reinterpret_cast<uint32_t*>(&orders_.bytes()[layout_.arms]), kBatchArms + sites_};
}

bool BatchExecutor::has_room() const {
  return is_done() || (next_ == 0 && count_ < kMostInputs && bytes_used_ <= kBatchBytes &&
                       arms_used_ <= kBatchArms);
}

void BatchExecutor::add(const Input& input) {
  if (is_done()) count_ = next_ = bytes_used_ = arms_used_ = 0;
  const size_t size = std::min(std::max(input.bytes.size(), least_size_), kLargestInput);
  const size_t offset = layout_.inputs + bytes_used_;
  const std::span<uint8_t> copy = orders_.bytes().subspan(offset, size);
  const size_t given = std::min(size, input.bytes.size());
  std::copy_n(input.bytes.begin(), given, copy.begin());
  std::ranges::fill(copy.subspan(given), 0);
  bytes_used_ += size;

  BatchJob& job = orders().jobs[count_];
  job = {static_cast<uint32_t>(offset), static_cast<uint32_t>(size)};
  if (input.is_watched && count_ > 0) {
    job.arms_offset = orders().jobs[0].arms_offset;
    job.arm_count = orders().jobs[0].arm_count;
  } else if (input.comparisons != nullptr) {
    job.arms_offset = layout_.arms + arms_used_ * sizeof(uint32_t);
    job.arm_count = input.comparisons->take_arms(arms().subspan(arms_used_)).size();
    if (!input.is_watched) arms_used_ += job.arm_count;
  }
  runs_[count_].input = input;
  runs_[count_++].input.bytes = copy;
}

std::span<const BatchExecutor::Run> BatchExecutor::advance(Duration limit) {
  if (std::exchange(is_next_promising_, false)) limit = Duration::max();
  novelty_.set_filter(runs_[next_].input.known);
  std::span<const Run> runs = run_jobs(next_, count_, std::min(limit, worker_.timeout()));
  Run& last = runs_[next_ + runs.size() - 1];
  if (last.outcome == Outcome::kTimedOut && limit < worker_.timeout()) {
    last.is_new = false;
    is_next_promising_ = novelty_.has_new_edge(last.trace);
  }
  if (is_next_promising_) runs = runs.first(runs.size() - 1);
  next_ += runs.size();
  if (!runs.empty()) return runs;
  if (last.input.comparisons != nullptr) last.input.comparisons->channel().clear_log();
  return advance();
}

const BatchExecutor::Run& BatchExecutor::run_alone(Bytes bytes) {
  const std::span<uint8_t> copy =
      orders_.bytes().subspan(layout_.lone_input, std::min(bytes.size(), kLargestInput));
  std::memmove(copy.data(), bytes.data(), copy.size());
  orders().jobs[kMostInputs] = {static_cast<uint32_t>(layout_.lone_input),
                                static_cast<uint32_t>(copy.size())};
  runs_[kMostInputs].input = {copy};
  return run_jobs(kMostInputs, kMostInputs + 1, worker_.timeout()).front();
}

std::span<const BatchExecutor::Run> BatchExecutor::run_jobs(uint32_t first, uint32_t count,
                                                            Duration limit) {
  const Time start = Clock::now();
  const uint64_t start_ticks = read_batch_ticks();
  BatchWorker::Round round = {first};
  while (round.finished == first && !round.fatal) round = worker_.run(first, count, limit);
  const auto ticks = static_cast<double>(std::max<uint64_t>(read_batch_ticks() - start_ticks, 1));
  Duration time_left = Clock::now() - start;
  const auto per_tick = time_left / ticks;

  LogMark log;
  for (uint32_t job = first; job < round.finished; ++job) {
    const volatile BatchResult& result = worker_.result(job);
    Run& run = runs_[job];
    const auto time = per_tick * std::min(static_cast<double>(result.ticks), ticks);
    run = {.input = run.input,
           .time = std::min(std::chrono::duration_cast<Duration>(time), time_left),
           .log_start = log,
           .log_end = {result.integer_count, result.bytes_count},
           .edge_set = result.edge_set};
    time_left -= run.time;
    log = run.log_end;
  }

  const std::span<Run> runs =
      std::span(runs_).subspan(first, round.finished - first + (round.fatal ? 1 : 0));
  Run& last = runs.back();
  if (round.fatal) {
    finish_fatal_run(round.finished, *round.fatal, log);
    last.time = time_left;
  } else if (round.stop == kBatchIsRunning) {
    return runs;
  } else if (round.stop == kBatchStoppedAtCrash) {
    last.outcome = Outcome::kCrashed;
  }
  last.trace = worker_.trace();
  last.is_new = round.stop != kBatchStoppedPlainly && novelty_.is_new(last.outcome, last.trace);
  return runs;
}

// The process has left undone what the worker does at the end of a run.
void BatchExecutor::finish_fatal_run(uint32_t job, Outcome outcome, LogMark log_start) {
  Run& run = runs_[job];
  run = {.input = run.input, .outcome = outcome, .log_start = log_start};
  if (run.input.comparisons == nullptr) return;
  ComparisonChannel& channel = run.input.comparisons->channel();
  run.log_end = channel.mark();
  std::ranges::fill(channel.armed(), 0);
}

}  // namespace adarare::exec
