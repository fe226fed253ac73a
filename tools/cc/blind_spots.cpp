#include "tools/cc/blind_spots.h"

#include "libadarare/support/process.h"
#include "llvm-passes/cloning/list_variables.h"
#include "llvm-passes/plugin/handover.h"
#include "tools/cc/messages.h"

namespace adarare::cc {

void warn_of_blind_spots(const std::filesystem::path& output, std::string_view receipt) {
  const std::string name = output.filename();
  const auto has = [&](std::string_view finding) { return receipt.find(finding) != receipt.npos; };

  for (const cloning::ListVariable& variable : cloning::kListVariables) {
    const std::string list = get_variable(variable.name);
    if (list.empty() || !has(plugin::kFoundNoEdges)) continue;
    const std::string_view cure =
        variable.denies ? "Deny less."
                        : "Check its names, which are mangled in C++, and compile with -g so that "
                          "inlined code is found.";
    tell_user("warning", fmt::format("{} has no coverage: {}={} leaves none of its functions. {}",
                                     name, variable.name, list, cure));
  }

  // AFL++ says that loading before __AFL_INIT() is enough. But its LTO mode fixes the ids and the
  // map's size at the link.
  if (has(plugin::kFoundDlopen)) {
    tell_user("warning",
              fmt::format("{} calls dlopen(). The coverage of a library that is only loaded that "
                          "way is lost, even before __AFL_INIT(). To make room for it, add "
                          "`-Wl,--as-needed LIBRARY.so` to the end of the program's link.",
                          name));
  }
}

}  // namespace adarare::cc
