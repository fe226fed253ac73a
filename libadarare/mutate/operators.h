// The mutation operators. Each makes one small random change and returns true, or returns false
// and changes nothing because the mutant is too short or too long for it. None empties the mutant.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "libadarare/mutate/dictionary.h"
#include "libadarare/mutate/mutant.h"
#include "libadarare/support/random.h"

namespace adarare::mutate {

// What an operator works on and with.
struct Workbench {
  Mutant& mutant;
  Random& random;
  const Dictionary& tokens;
  std::span<const uint8_t> donor;

  // Where `length` bytes lie within the mutant. With length 0, any gap, the end included.
  size_t pick_offset(size_t length) const { return random.below(mutant.size() - length + 1); }
};

// value_operators.cpp
bool flip_bit(const Workbench& bench);
bool invert_byte(const Workbench& bench);
bool randomize_byte(const Workbench& bench);
bool step_byte(const Workbench& bench);
bool add_to_byte(const Workbench& bench);
bool add_to_word(const Workbench& bench);
bool set_boundary_byte(const Workbench& bench);
bool set_boundary_word(const Workbench& bench);

// block_operators.cpp
bool insert_byte(const Workbench& bench);
bool erase_block(const Workbench& bench);
bool insert_copy(const Workbench& bench);
bool overwrite_with_copy(const Workbench& bench);
bool insert_run(const Workbench& bench);
bool overwrite_with_run(const Workbench& bench);
bool swap_blocks(const Workbench& bench);
bool insert_from_donor(const Workbench& bench);
bool overwrite_from_donor(const Workbench& bench);
bool take_donor_tail(const Workbench& bench);

// text_operators.cpp
bool change_number(const Workbench& bench);
bool insert_number(const Workbench& bench);
bool insert_token(const Workbench& bench);
bool overwrite_with_token(const Workbench& bench);

struct Operator {
  std::string_view name;
  bool (*apply)(const Workbench&);
  uint8_t weight;  // Relative to the others in its table.
};

// As in AFL++'s havoc, a little over half of the weight goes to changes of a single value, which
// keep the input's structure. Erasing is as likely as inserting a copy, to hold growth back.
inline constexpr auto kPlainOperators = std::to_array<Operator>({
    {"flip_bit", flip_bit, 12},
    {"invert_byte", invert_byte, 3},
    {"randomize_byte", randomize_byte, 14},
    {"step_byte", step_byte, 10},
    {"add_to_byte", add_to_byte, 18},
    {"add_to_word", add_to_word, 24},
    {"set_boundary_byte", set_boundary_byte, 9},
    {"set_boundary_word", set_boundary_word, 22},
    {"insert_byte", insert_byte, 4},
    {"erase_block", erase_block, 16},
    {"insert_copy", insert_copy, 14},
    {"overwrite_with_copy", overwrite_with_copy, 10},
    {"insert_run", insert_run, 5},
    {"overwrite_with_run", overwrite_with_run, 5},
    {"swap_blocks", swap_blocks, 4},
    {"insert_from_donor", insert_from_donor, 12},
    {"overwrite_from_donor", overwrite_from_donor, 12},
    {"take_donor_tail", take_donor_tail, 2},
    {"change_number", change_number, 3},
    {"insert_number", insert_number, 1},
});

// These have a table of their own because the controller sets their share of the steps.
inline constexpr auto kTokenOperators = std::to_array<Operator>({
    {"insert_token", insert_token, 1},
    {"overwrite_with_token", overwrite_with_token, 1},
});

}  // namespace adarare::mutate
