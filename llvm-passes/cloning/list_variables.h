// The variables that can name an allow or deny list for AFL++.
#pragma once

namespace adarare::cloning {

struct ListVariable {
  const char* name;
  bool denies;
};

inline constexpr ListVariable kListVariables[] = {{"AFL_LLVM_ALLOWLIST", false},
                                                  {"AFL_LLVM_INSTRUMENT_FILE", false},
                                                  {"AFL_LLVM_WHITELIST", false},
                                                  {"AFL_LLVM_DENYLIST", true},
                                                  {"AFL_LLVM_BLOCKLIST", true}};

}  // namespace adarare::cloning
