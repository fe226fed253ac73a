// Operators on bracketed groups, and on lines, statements and list items.
#include "libadarare/mutate/text_edit.h"

namespace adarare::mutate {
namespace {

Unit pick_group(Random& random, Text text) { return group_at(text, random.below(text.size())); }

Unit contents_of(Unit group) { return {group.start + 1, group.end - 1}; }

// What could be a value: a group, or a word, number or string with any group that it is applied to.
Unit pick_operand(Random& random, Text text) {
  if (random.chance(0.3)) return pick_group(random, text);
  Unit token = token_at(text, random.below(text.size()));
  const auto is_value = [&] {
    return !token.empty() && lexeme_of(text[token.start]) <= Lexeme::kQuote;
  };
  if (!token.empty() && !is_value()) token = token_at(text, token.end);
  if (!is_value()) return {};
  if (token.end < text.size() && lexeme_of(text[token.end]) == Lexeme::kOpen &&
      random.chance(0.7)) {
    token.end = std::max(token.end, group_at(text, token.end).end);
  }
  return token;
}

uint8_t pick_separator(Random& random) { return "\n\n;;,"[random.below(5)]; }

Unit pick_clause(Random& random, Text text, uint8_t separator) {
  return clause_at(text, random.below(text.size()), separator);
}

// The separator that the text itself has beside a clause; 0 if it has none.
uint8_t separator_beside(Text text, Unit clause) {
  if (clause.end < text.size() && is_separator(text[clause.end])) return text[clause.end];
  return clause.start > 0 && is_separator(text[clause.start - 1]) ? text[clause.start - 1] : 0;
}

// Puts `added` before or after the mutant's clause.
bool add_clause(const Workbench& bench, Unit beside, Text added, uint8_t separator) {
  if (beside.empty() || added.empty()) return false;
  if (const uint8_t own = separator_beside(bench.mutant.bytes(), beside)) separator = own;
  const Text joint(&separator, 1);
  return bench.random.chance(0.5)
             ? rewrite(bench.mutant, {beside.start, beside.start}, {added, joint})
             : rewrite(bench.mutant, {beside.end, beside.end}, {joint, added});
}

}  // namespace

bool replace_operand(const Workbench& bench) {
  const Unit old = pick_operand(bench.random, bench.mutant.bytes());
  if (old.empty()) return false;
  const Text source = pick_source(bench);
  const Unit operand = pick_operand(bench.random, source);
  return !operand.empty() && rewrite(bench.mutant, old, {operand.in(source)});
}

bool replace_group(const Workbench& bench) {
  const Unit old = pick_group(bench.random, bench.mutant.bytes());
  if (old.empty()) return false;
  const Text source = pick_source(bench);
  const Unit group = pick_group(bench.random, source);
  if (group.empty()) return false;
  return bench.random.chance(0.5)
             ? rewrite(bench.mutant, old, {group.in(source)})
             : rewrite(bench.mutant, contents_of(old), {contents_of(group).in(source)});
}

// Removes a group, its contents or its brackets.
bool reduce_group(const Workbench& bench) {
  const Text text = bench.mutant.bytes();
  const Unit group = pick_group(bench.random, text);
  if (group.empty()) return false;
  if (bench.random.chance(0.3)) return rewrite(bench.mutant, group, {contents_of(group).in(text)});
  return rewrite(bench.mutant, bench.random.chance(0.5) ? group : contents_of(group), {});
}

bool wrap_operand(const Workbench& bench) {
  static constexpr auto kPairs = std::to_array<std::string_view>(
      {"()", "()", "[]", "[]", "{}", "{}", "\"\"", "''", "``", "<>", "//", R"("""""")", "''''''"});
  const Text text = bench.mutant.bytes();
  const Unit operand = pick_operand(bench.random, text);
  const Text pair = bytes_in(kPairs[bench.random.below(kPairs.size())]);
  const size_t half = pair.size() / 2;
  return !operand.empty() &&
         rewrite(bench.mutant, operand, {pair.first(half), operand.in(text), pair.last(half)});
}

// A copy of a group takes the place of an operand inside it, or of all its contents.
bool nest_group(const Workbench& bench) {
  const Text text = bench.mutant.bytes();
  const Unit group = pick_group(bench.random, text);
  if (group.empty()) return false;
  Unit hole = contents_of(group);
  const Unit operand = hole.empty() ? Unit{} : pick_operand(bench.random, hole.in(text));
  if (!operand.empty() && bench.random.chance(0.7)) {
    hole = {hole.start + operand.start, hole.start + operand.end};
  }
  return rewrite(bench.mutant, hole, {group.in(text)});
}

bool insert_clause(const Workbench& bench) {
  const uint8_t separator = pick_separator(bench.random);
  const Text source = pick_source(bench);
  const Text added = pick_clause(bench.random, source, separator).in(source);
  const Unit beside = pick_clause(bench.random, bench.mutant.bytes(), separator);
  return add_clause(bench, beside, added, separator);
}

bool repeat_clause(const Workbench& bench) {
  const uint8_t separator = pick_separator(bench.random);
  const Unit clause = pick_clause(bench.random, bench.mutant.bytes(), separator);
  return add_clause(bench, clause, clause.in(bench.mutant.bytes()), separator);
}

bool replace_clause(const Workbench& bench) {
  const uint8_t separator = pick_separator(bench.random);
  const Text source = pick_source(bench);
  const Text clause = pick_clause(bench.random, source, separator).in(source);
  const Unit old = pick_clause(bench.random, bench.mutant.bytes(), separator);
  return !old.empty() && !clause.empty() && rewrite(bench.mutant, old, {clause});
}

bool erase_clause(const Workbench& bench) {
  const Text text = bench.mutant.bytes();
  Unit clause = pick_clause(bench.random, text, pick_separator(bench.random));
  if (clause.empty()) return false;
  // The last item of a list takes the comma before it, and leaves what ends the list.
  if (clause.start > 0 && text[clause.start - 1] == ',') {
    --clause.start;
  } else if (clause.end < text.size() && is_separator(text[clause.end])) {
    ++clause.end;
  }
  return rewrite(bench.mutant, clause, {});
}

}  // namespace adarare::mutate
