#pragma once

#include <set>
#include <string>

#include "libadarare/mutate/operators.h"
#include "tests/harness/catch.h"
#include "tests/mutate/bytes.h"

namespace adarare::mutate {

using Strings = std::set<std::string>;

struct Setting {
  std::string input;
  size_t max_size = 64;
  std::string donor;
  std::string token;
};

// Everything that one application of the operator makes of the input.
inline Strings mutants_of(decltype(Operator::apply) apply, const Setting& setting) {
  Mutant mutant;
  Random random(1);
  Dictionary tokens;
  tokens.add(setting.token);
  Strings seen;
  for (int round = 0; round < 20000; ++round) {
    mutant.reset(bytes_of(setting.input), setting.max_size);
    const bool applied = apply({mutant, random, tokens, bytes_of(setting.donor)});
    const std::string result = text_of(mutant.bytes());
    if (applied) seen.insert(result);
    if (!applied && result != setting.input) FAIL("declined, but changed the input to " << result);
  }
  return seen;
}

inline void check_mutants(const Strings& seen, const Strings& must, const Strings& never) {
  for (const std::string& mutant : must) {
    CAPTURE(mutant);
    CHECK(seen.count(mutant) == 1);
  }
  for (const std::string& mutant : never) {
    CAPTURE(mutant);
    CHECK(seen.count(mutant) == 0);
  }
}

}  // namespace adarare::mutate
