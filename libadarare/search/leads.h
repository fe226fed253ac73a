// Turns what is known of a target into experiments that may turn it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "libadarare/search/agenda.h"

namespace adarare::search {

class Leads {
 public:
  Leads(Targets& targets, Goals& goals, Agenda& agenda)
      : targets_(targets), goals_(goals), agenda_(agenda) {}

  // Most operands are copied from the input unchanged, so look for them there. A value that stands
  // in many places says nothing, and is passed over.
  void from_copies(TargetId id, std::string_view input);

  // The same among the few bytes around a change that has just worked, in the input `basis`.
  void from_copies_near(TargetId id, std::string_view input, uint32_t offset, uint32_t basis);

  // The target's last run differed from the seed's by `step` in the byte at `offset` alone, and
  // moved it.
  void from_sway(TargetId id, uint32_t offset, int step);

  // The first case from `index` on that has not been seen.
  std::optional<uint32_t> open_case(const Target& target, uint32_t index) const;

 private:
  // Where to look, and what the experiments then start from.
  struct Scope {
    std::string_view text;
    uint32_t offset = 0;  // of `text` in the input
    uint32_t basis = 0;
  };

  void search(TargetId id, const Scope& scope);
  bool search_integer(TargetId id, Side side, const Scope& scope);
  bool search_decimal(TargetId id, Side side, const Scope& scope);
  bool search_bytes(TargetId id, Side side, const Scope& scope);
  void add_pull(TargetId id, const Lever& lever, uint32_t basis);
  void add_substitutes(TargetId id, Side side, uint32_t offset, uint32_t basis);
  bool add_linear(TargetId id, uint32_t offset, int step);

  Targets& targets_;
  Goals& goals_;
  Agenda& agenda_;
};

}  // namespace adarare::search
