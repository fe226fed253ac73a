#include <cerrno>
#include <cstring>

#include "llvm-passes/cloning/afl_model.h"
#include "llvm-passes/workarounds/workarounds.h"

namespace adarare::workarounds {
namespace {

constexpr const char* kRealName = "adarare.name";
constexpr const char* kAliasPrefix = "adarare.shown.";

// AFL++ skips names by their start, by their end and by what they hold, so all three change. What
// it looks for inside a name has either two underscores in a row or the word Debug.
std::string alias_of(llvm::StringRef name) {
  std::string alias = name.str();
  for (const char* part : {"__", "Debug"}) {
    for (size_t at = 0; (at = alias.find(part, at)) != std::string::npos;)
      alias.insert(++at, 1, '.');
  }
  return kAliasPrefix + alias + ".shown";
}

}  // namespace

llvm::Error rename_skipped_functions(llvm::Module& module, int afl_version) {
  const cloning::AflModel afl(module, afl_version);
  std::vector<llvm::Function*> renamed;
  for (llvm::Function& function : module) {
    if (!afl.instruments(function) || !afl.would_overlook(function)) continue;
    function.addFnAttr(kRealName, function.getName());
    function.removeFnAttr("skipinstrument");
    function.setName(alias_of(function.getName()));
    renamed.push_back(&function);
  }
  if (afl.list().extend_to(renamed, kAliasPrefix)) return llvm::Error::success();
  return llvm::createStringError(std::error_code(errno, std::generic_category()),
                                 "cannot extend AFL++'s instrument list: %s", std::strerror(errno));
}

void restore_names(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.hasFnAttribute(kRealName)) continue;
    function.setName(function.getFnAttribute(kRealName).getValueAsString());
    function.removeFnAttr(kRealName);
  }
}

}  // namespace adarare::workarounds
