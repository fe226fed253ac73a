// Operators that move, repeat or remove a range of bytes, from this input or from a donor.
#include <algorithm>
#include <cstring>

#include "libadarare/mutate/operators.h"

namespace adarare::mutate {
namespace {

// From 1 to `limit`, which must be positive. Fields and keywords are short and records longer, so
// each scale gets a share; long blocks are rare because they slow every later run of the input.
size_t pick_block_length(Random& random, size_t limit) {
  const double draw = random.uniform();
  const size_t scale = draw < 0.20    ? 4
                       : draw < 0.78  ? 32
                       : draw < 0.95  ? 128
                       : draw < 0.996 ? 1500
                                      : 32768;
  return 1 + random.below(std::min(scale, limit));
}

// How much an insertion may add. An input that at most doubles stays quick to run, while the rare
// exception still overflows a fixed buffer in one step.
size_t growth_limit(const Workbench& bench) {
  constexpr size_t kAlwaysAllowed = 32;
  const size_t room = bench.mutant.room();
  if (bench.random.chance(0.125)) return room;
  return std::min(room, std::max(bench.mutant.size(), kAlwaysAllowed));
}

// Any byte, or one that the input already has and so is likely to be in its alphabet.
uint8_t pick_filler(const Workbench& bench) {
  return bench.random.chance(0.5) ? bench.random.next() : *bench.mutant.at(bench.pick_offset(1));
}

std::span<const uint8_t> pick_donor_block(const Workbench& bench, size_t limit) {
  const size_t length = pick_block_length(bench.random, std::min(limit, bench.donor.size()));
  return bench.donor.subspan(bench.random.below(bench.donor.size() - length + 1), length);
}

}  // namespace

bool insert_byte(const Workbench& bench) {
  if (bench.mutant.room() == 0) return false;
  const uint8_t byte = pick_filler(bench);
  *bench.mutant.insert(bench.pick_offset(0), 1) = byte;
  return true;
}

bool erase_block(const Workbench& bench) {
  if (bench.mutant.size() < 2) return false;
  const size_t length = pick_block_length(bench.random, bench.mutant.size() - 1);
  bench.mutant.erase(bench.pick_offset(length), length);
  return true;
}

bool insert_copy(const Workbench& bench) {
  Mutant& mutant = bench.mutant;
  if (mutant.room() == 0) return false;
  const size_t length = pick_block_length(bench.random, std::min(mutant.size(), mutant.room()));
  const size_t from = bench.pick_offset(length);
  // A block put straight after itself repeats a list item or deepens a nesting.
  const size_t to = bench.random.chance(0.25) ? from + length : bench.pick_offset(0);

  // Opening the gap moves the part of the source that lies after it.
  uint8_t* gap = mutant.insert(to, length);
  const size_t unmoved = std::min(length, to - std::min(to, from));
  std::memmove(gap, mutant.at(from), unmoved);
  std::memmove(gap + unmoved, mutant.at(from + unmoved + length), length - unmoved);
  return true;
}

bool overwrite_with_copy(const Workbench& bench) {
  if (bench.mutant.size() < 2) return false;
  const size_t length = pick_block_length(bench.random, bench.mutant.size() - 1);
  const size_t from = bench.pick_offset(length);
  size_t to = bench.pick_offset(length + 1);
  if (to >= from) ++to;
  std::memmove(bench.mutant.at(to), bench.mutant.at(from), length);
  return true;
}

bool insert_run(const Workbench& bench) {
  if (bench.mutant.room() == 0) return false;
  const uint8_t byte = pick_filler(bench);
  const size_t length = pick_block_length(bench.random, growth_limit(bench));
  std::memset(bench.mutant.insert(bench.pick_offset(0), length), byte, length);
  return true;
}

bool overwrite_with_run(const Workbench& bench) {
  if (bench.mutant.size() < 2) return false;
  const uint8_t byte = pick_filler(bench);
  const size_t length = pick_block_length(bench.random, bench.mutant.size() - 1);
  std::memset(bench.mutant.at(bench.pick_offset(length)), byte, length);
  return true;
}

bool swap_blocks(const Workbench& bench) {
  if (bench.mutant.size() < 2) return false;
  const size_t length = pick_block_length(bench.random, bench.mutant.size() / 2);
  const size_t first = bench.pick_offset(2 * length);
  const size_t second = first + length + bench.pick_offset(first + 2 * length);
  std::swap_ranges(bench.mutant.at(first), bench.mutant.at(first + length),
                   bench.mutant.at(second));
  return true;
}

bool insert_from_donor(const Workbench& bench) {
  if (bench.donor.empty() || bench.mutant.room() == 0) return false;
  const auto block = pick_donor_block(bench, growth_limit(bench));
  std::memmove(bench.mutant.insert(bench.pick_offset(0), block.size()), block.data(), block.size());
  return true;
}

bool overwrite_from_donor(const Workbench& bench) {
  if (bench.donor.empty()) return false;
  const auto block = pick_donor_block(bench, bench.mutant.size());
  // Queue entries are often relatives, with the same field at the same offset.
  const size_t from = block.data() - bench.donor.data();
  const bool in_line = from + block.size() <= bench.mutant.size() && bench.random.chance(0.25);
  const size_t to = in_line ? from : bench.pick_offset(block.size());
  std::memmove(bench.mutant.at(to), block.data(), block.size());
  return true;
}

// One-point crossover, which stands in for AFL++'s splice stage.
bool take_donor_tail(const Workbench& bench) {
  Mutant& mutant = bench.mutant;
  const size_t shorter = std::min(mutant.size(), bench.donor.size());
  if (shorter < 2) return false;
  const size_t cut = 1 + bench.random.below(shorter - 1);
  const size_t length = std::min(bench.donor.size(), mutant.size() + growth_limit(bench)) - cut;
  std::memmove(mutant.replace(cut, mutant.size() - cut, length), &bench.donor[cut], length);
  return true;
}

}  // namespace adarare::mutate
