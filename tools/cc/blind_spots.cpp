#include "tools/cc/blind_spots.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "libadarare/support/process.h"
#include "llvm-passes/cloning/list_variables.h"
#include "llvm-passes/plugin/handover.h"
#include "tools/cc/messages.h"

namespace adarare::cc {
namespace {

// clang adds these to a link by itself.
constexpr std::array kSystemFiles = {"Scrt1.", "crt",         "libc.",      "libdl.", "libgcc",
                                     "libm.",  "libpthread.", "libresolv.", "librt.", "libutil."};

// All that the wrapper compiles is bitcode, so machine code came from elsewhere or from assembly.
std::set<std::string> files_hidden_from_msan(const std::vector<LinkInput>& inputs) {
  bool has_msan = false;
  std::set<std::string> hidden;
  for (const LinkInput& input : inputs) {
    const std::string name = input.path.filename();
    has_msan = has_msan || name.starts_with("libclang_rt.msan");
    const auto starts = [&](const char* start) { return name.starts_with(start); };
    if (is_run_time_library(input.path) || std::ranges::any_of(kSystemFiles, starts)) continue;
    if (input.kind == InputKind::kNative || input.kind == InputKind::kMixedArchive)
      hidden.insert(name);
  }
  return has_msan ? hidden : std::set<std::string>();
}

}  // namespace

void warn_of_blind_spots(const std::filesystem::path& output, const std::vector<LinkInput>& inputs,
                         std::string_view receipt) {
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

  if (const auto hidden = files_hidden_from_msan(inputs); !hidden.empty()) {
    tell_user("warning",
              fmt::format(
                  "{} may get false reports from MSan, which cannot see what the "
                  "machine code in {} writes. Compile that with the wrapper, and without assembly.",
                  name, fmt::join(hidden, ", ")));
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
