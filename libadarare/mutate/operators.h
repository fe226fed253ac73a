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

// lexical_operators.cpp
bool replace_token_from_dictionary(const Workbench& bench);
bool replace_token_from_text(const Workbench& bench);
bool insert_token_from_dictionary(const Workbench& bench);
bool insert_token_from_text(const Workbench& bench);
bool erase_tokens(const Workbench& bench);
bool repeat_tokens(const Workbench& bench);
bool swap_tokens(const Workbench& bench);
bool write_printable(const Workbench& bench);
bool write_escape(const Workbench& bench);
bool write_utf8(const Workbench& bench);

// phrase_operators.cpp
bool replace_operand(const Workbench& bench);
bool replace_group(const Workbench& bench);
bool reduce_group(const Workbench& bench);
bool wrap_operand(const Workbench& bench);
bool nest_group(const Workbench& bench);
bool insert_clause(const Workbench& bench);
bool repeat_clause(const Workbench& bench);
bool replace_clause(const Workbench& bench);
bool erase_clause(const Workbench& bench);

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

// The three runs of kPlainOperators that recipes draw from.
inline constexpr auto kValueOperators = std::span(kPlainOperators).subspan(0, 8);
inline constexpr auto kBlockOperators = std::span(kPlainOperators).subspan(8, 7);
inline constexpr auto kSpliceOperators = std::span(kPlainOperators).subspan(15, 3);
static_assert(kValueOperators.back().name == "set_boundary_word" &&
              kBlockOperators.back().name == "swap_blocks" &&
              kSpliceOperators.back().name == "take_donor_tail");

// Replacing like with like most often leaves text that parses, and so gets over half of the weight.
// Removals offset most of the insertions.
inline constexpr auto kTextOperators = std::to_array<Operator>({
    {"replace_token_from_dictionary", replace_token_from_dictionary, 16},
    {"replace_token_from_text", replace_token_from_text, 12},
    {"insert_token_from_dictionary", insert_token_from_dictionary, 7},
    {"insert_token_from_text", insert_token_from_text, 4},
    {"erase_tokens", erase_tokens, 8},
    {"repeat_tokens", repeat_tokens, 2},
    {"swap_tokens", swap_tokens, 2},
    {"write_printable", write_printable, 8},
    {"write_escape", write_escape, 2},
    {"write_utf8", write_utf8, 3},
    {"replace_operand", replace_operand, 10},
    {"replace_group", replace_group, 7},
    {"reduce_group", reduce_group, 4},
    {"wrap_operand", wrap_operand, 3},
    {"nest_group", nest_group, 1},
    {"insert_clause", insert_clause, 6},
    {"repeat_clause", repeat_clause, 2},
    {"replace_clause", replace_clause, 6},
    {"erase_clause", erase_clause, 8},
    {"change_number", change_number, 4},
});

}  // namespace adarare::mutate
