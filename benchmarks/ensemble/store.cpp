// How the real store's time and memory grow with the number of inputs.
//
// Usage: ensemble_store_benchmark [INPUTS]
//
// Each input takes a block of the disk under TMPDIR until the end, so a million take about 4 GiB.
#include "tools/ensemble/dispatch/store.h"

#include <fmt/core.h>

#include <chrono>
#include <csignal>

#include "benchmarks/peak_memory.h"
#include "libadarare/support/error.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"

namespace adarare {
namespace {

constexpr size_t kStages = 10;
constexpr size_t kDiskPerInput = 5000;

volatile std::sig_atomic_t interrupted = 0;

std::string input_number(size_t number) { return fmt::format("{:0>200}", number); }

// The mean microseconds that action(number) takes.
template <typename Action>
double time_each(size_t first, size_t count, Action action) {
  const auto start = std::chrono::steady_clock::now();
  for (size_t number = first; number < first + count; ++number) {
    if (interrupted) throw Error("interrupted");
    if (!action(number)) throw Error("the store is wrong about input {}", number);
  }
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  return taken.count() / count;
}

void fill(const std::filesystem::path& out, size_t stage_size) {
  dispatch::Store store(out);
  const dispatch::Origin origin{"engine", "engine-1", 1, 1};
  fmt::print("{:>9} {:>9} {:>12} {:>9}\n", "inputs", "add, us", "look up, us", "peak MiB");
  for (size_t first = 0; first < kStages * stage_size; first += stage_size) {
    const double add = time_each(first, stage_size, [&](size_t number) {
      return store.add(dispatch::Kind::kCorpus, input_number(number), origin);
    });
    const double look_up = time_each(first, stage_size, [&](size_t number) {
      return store.position_of(hash_bytes(input_number(number))) == number;
    });
    fmt::print("{:>9} {:>9.1f} {:>12.2f} {:>9.1f}\n", first + stage_size, add, look_up, peak_mib());
    std::fflush(stdout);
  }
}

void measure_store(size_t inputs) {
  const ScratchFolder folder;
  if (std::filesystem::space(folder.path()).available / kDiskPerInput < inputs) {
    throw Error("there is too little room in {}; set TMPDIR", folder.path().string());
  }
  const size_t stage_size = inputs / kStages;
  fill(folder.path(), stage_size);
  const double reopen = time_each(0, 1, [&](size_t) {
    return dispatch::Store(folder.path()).corpus().size() == kStages * stage_size;
  });
  fmt::print("opening it again: {:.1f} s, peak {:.1f} MiB\n", reopen / 1e6, peak_mib());
}

}  // namespace
}  // namespace adarare

int main(int argc, char** argv) {
  const size_t inputs = argc > 1 ? adarare::parse_number<size_t>(argv[1]).value_or(0) : 1'000'000;
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int) { adarare::interrupted = 1; });
  try {
    if (inputs < adarare::kStages) throw adarare::Error("usage: ensemble_store_benchmark [INPUTS]");
    adarare::measure_store(inputs);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
