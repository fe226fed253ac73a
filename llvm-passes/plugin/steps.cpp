#include "llvm-passes/plugin/steps.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include <cstdlib>
#include <limits>

#include "llvm-passes/plugin/handover.h"
#include "llvm-passes/tokens/tokens.h"

namespace adarare::plugin {
namespace {

// The shim has checked every value, so there is nothing to refuse here.
llvm::StringRef handed_over(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  if (value == nullptr) {
    llvm::report_fatal_error("AdaRare's plugin only works under adarare-clang-lto", false);
  }
  return value;
}

uint64_t as_count(llvm::StringRef text) { return std::strtoull(text.data(), nullptr, 10); }

void sign_receipt() {
  const auto file = static_cast<int>(as_count(handed_over(kReceiptVariable)));
  llvm::raw_fd_ostream(file, /*shouldClose=*/false) << "before AFL++\n";
}

}  // namespace

bool run_before_afl(llvm::Module& module) {
  tokens::embed_tokens(module);
  sign_receipt();
  return false;
}

}  // namespace adarare::plugin
