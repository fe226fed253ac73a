#include "libadarare/exec/harness_mutator.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <tuple>

#include "libadarare/support/error.h"

namespace adarare::exec {
namespace {

constexpr int kLongestMutatorStartMs = 30'000;
constexpr int kLongestMutationMs = 2000;

void put_on_desk(HarnessMutator::Bytes bytes, size_t max_size, MutatorInput& input) {
  input.max_size = std::min<size_t>(max_size, kMutatorCapacity);
  input.size = std::min<size_t>(bytes.size(), input.max_size);
  if (input.size > 0) std::memmove(input.bytes, bytes.data(), input.size);
}

// The program can write anything on the desk.
HarnessMutator::Bytes on_desk(const MutatorInput& input, size_t max_size) {
  return {input.bytes, std::min<size_t>({input.size, max_size, kMutatorCapacity})};
}

}  // namespace

bool has_harness_mutator(const std::filesystem::path& program) {
  return file_contains(program, ADARARE_MUTATOR_MARK);
}

HarnessMutator::HarnessMutator(const Target& target, Warn warn)
    : launch_(target.fork_server("/dev/null")), warn_(std::move(warn)) {
  launch_.environment[ADARARE_MUTATOR_VARIABLE] = std::to_string(memory_.id());
  // What the mutator runs must count neither as coverage nor as comparisons.
  launch_.withhold_variables("__AFL_");
  launch_.withhold_variables("ADARARE_INTERNAL_");
  start();
  can_mutate_ = desk().can_mutate != 0;
  can_cross_ = desk().can_cross != 0;
  is_given_up_ = !can_mutate_ && !can_cross_;  // The program only mentions their names.
}

void HarnessMutator::start() {
  FileDescriptor far_end;
  std::tie(channel_, far_end) = socket_pair();
  launch_.files = {{kMutatorDescriptor, far_end.get()}};
  tree_.emplace(launch_);
  far_end.close();  // Otherwise the program's end would go unnoticed.
  if (wait_for_turn(kLongestMutatorStartMs) != kMutatorIsDone) {
    throw Error("the program did not get as far as its fuzzing driver");
  }
}

// afl-fuzz's own signals, such as Ctrl-C's, must not pass for a failure.
char HarnessMutator::wait_for_turn(int timeout_ms) const {
  pollfd readable = {channel_.get(), POLLIN};
  int ready = 0;
  do {
    ready = poll(&readable, 1, timeout_ms);
  } while (ready < 0 && errno == EINTR);
  char turn = 0;
  return ready > 0 && recv(channel_.get(), &turn, 1, MSG_DONTWAIT) == 1 ? turn : 0;
}

bool HarnessMutator::run(char request, const Help& help) {
  constexpr int kMostCallsForHelp = 100'000;
  for (int calls = 0; calls < kMostCallsForHelp; ++calls) {
    send(channel_.get(), &request, 1, MSG_NOSIGNAL);
    const char turn = wait_for_turn(kLongestMutationMs);
    if (turn != kMutatorNeedsHelp) return turn == kMutatorIsDone;
    MutatorInput& part = desk().part;
    const size_t max_size = part.max_size;
    put_on_desk(help(on_desk(part, max_size), max_size), max_size, part);
    request = kMutatorGoesOn;
  }
  return false;
}

HarnessMutator::Bytes HarnessMutator::mutate(Bytes input, Bytes donor, size_t max_size,
                                             uint32_t seed, const Help& help) noexcept {
  constexpr uint32_t kMutationsForEachCrossing = 4;
  const bool crosses =
      can_cross_ && !donor.empty() && (!can_mutate_ || seed % kMutationsForEachCrossing == 0);
  if (is_given_up_ || (!crosses && !can_mutate_)) return {};
  desk().seed = seed / kMutationsForEachCrossing;
  put_on_desk(input, max_size, desk().first);
  if (crosses) put_on_desk(donor, kMutatorCapacity, desk().second);

  const auto began = std::chrono::steady_clock::now();
  const bool has_worked = run(crosses ? kMutatorCrosses : kMutatorMutates, help);
  if (!has_worked) count_failure();
  (has_worked ? working_seconds_ : lost_seconds_) +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return has_worked ? on_desk(desk().first, max_size) : Bytes();
}

// The other stages' finds need not be of the form that the mutator expects, so it may fail often.
void HarnessMutator::count_failure() try {
  constexpr double kSecondsOnTrust = 10;
  tree_.reset();
  if (lost_seconds_ == 0) warn_("the harness's own mutator crashed or hung, and is started again.");
  if (lost_seconds_ > kSecondsOnTrust + working_seconds_) throw Error("it mostly crashes or hangs");
  start();
} catch (const std::exception& cause) {
  is_given_up_ = true;
  warn_(fmt::format("the harness's own mutator is no longer used: {}.", cause.what()));
}

}  // namespace adarare::exec
