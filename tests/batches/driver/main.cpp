// batch_driver SCRATCH_FOLDER TIMEOUT_MS TARGET [ARGUMENT...] < INPUTS
//
// Runs each line of INPUTS in batches, with a fork server in afl-fuzz's part. For each it prints
// the outcome in the batch, the fork server's, and whether it was handed over. Then come the number
// of round trips and the number of allocations in them. With $LIMIT_MS, runs are cut short then.
#include <fmt/core.h>

#include <iostream>
#include <string>
#include <vector>

#include "libadarare/exec/batch_executor.h"
#include "libadarare/exec/fork_server.h"
#include "tests/harness/allocations.h"

namespace adarare::exec {
namespace {

constexpr std::array<std::string_view, 3> kOutcomes = {"ok", "crash", "hang"};

void judge(const BatchExecutor::Run& run, BatchExecutor& batches, ForkServer& server) {
  Execution theirs = {.outcome = static_cast<Outcome>(server.run(as_text(run.input.bytes)))};
  if (theirs.outcome == Outcome::kOk) theirs.trace = server.trace();
  if (run.is_new) batches.novelty().settle(run.outcome, run.trace, theirs);
  fmt::print("{} {} {:d}\n", kOutcomes.at(static_cast<size_t>(run.outcome)),
             kOutcomes.at(static_cast<size_t>(theirs.outcome)), run.is_new);
}

void drive(const std::vector<std::string>& words) {
  Target target({words.begin() + 2, words.end()}, {.timeout_ms = std::stoi(words[1])});
  if (!target.reads_standard_input()) target.input_file = target.input_path(words[0] + "/input");
  ForkServer server(target, words[0], std::nullopt);
  BatchExecutor batches({target}, 0);
  const std::string limit_ms = get_variable("LIMIT_MS");
  const Duration limit =
      limit_ms.empty() ? Duration::max() : std::chrono::milliseconds(std::stoi(limit_ms));
  size_t round_trips = 0;
  size_t allocations = 0;
  while (std::cin.peek() != EOF) {
    for (std::string line; batches.has_room() && std::getline(std::cin, line);) {
      batches.add({{reinterpret_cast<uint8_t*>(line.data()), line.size()}});
    }
    for (; !batches.is_done(); ++round_trips) {
      const size_t before = testing::allocations;
      const std::span<const BatchExecutor::Run> runs = batches.advance(limit);
      allocations += testing::allocations - before;
      for (const BatchExecutor::Run& run : runs) judge(run, batches, server);
    }
  }
  fmt::print("{} {}\n", round_trips, allocations);
}

}  // namespace
}  // namespace adarare::exec

int main(int count, char** words) {
  try {
    adarare::exec::drive({words + 1, words + count});
    return 0;
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "%s\n", problem.what());
    return 1;
  }
}
