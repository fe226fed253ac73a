#include "libadarare/afl/programs/compiler.h"

#include <optional>
#include <string_view>

#include "libadarare/afl/programs/programs.h"
#include "libadarare/support/error.h"
#include "libadarare/support/text.h"

namespace adarare::afl {
namespace {

// What lies between the first `before` and the next `after`.
std::optional<std::string_view> between(std::string_view text, std::string_view before,
                                        std::string_view after) {
  const size_t start = text.find(before);
  if (start == std::string_view::npos) return std::nullopt;
  text.remove_prefix(start + before.size());
  const size_t end = text.find(after);
  if (end == std::string_view::npos) return std::nullopt;
  return text.substr(0, end);
}

}  // namespace

std::filesystem::path find_afl_compiler(Language language) {
  return find_afl_program(language == Language::kCxx ? "afl-clang-lto++" : "afl-clang-lto");
}

// The help text takes a millisecond and has all these facts, so clang is started only to ask about
// LLVM when AFL++ was built without its other passes, and leaves that line out.
AflBuild describe_afl_compiler(const std::filesystem::path& compiler) {
  const std::string help = ask_afl_program(compiler, "-h");
  const auto version = version_in_banner(help, "afl-cc");
  auto llvm = parse_number<int>(between(help, "afl-cc LLVM version ", " ").value_or(""));
  std::filesystem::path llvm_programs = between(help, "binary path \"", "\"").value_or("");
  if (!llvm) {
    const std::string clang = ask_afl_program(compiler, "--version");
    llvm = parse_number<int>(between(clang, "clang version ", ".").value_or(""));
    llvm_programs = between(clang, "InstalledDir: ", "\n").value_or("");
  }
  const auto linker = between(help, "afl-cc LTO with ld=", " -flto");
  if (!version || !llvm || !linker) {
    throw Error(
        "`{} -h` does not name the versions of AFL++ and LLVM and an LTO linker. Use AFL++ 4.04c "
        "or later, built with its LTO mode.",
        compiler.string());
  }
  return {*version, *llvm, std::string(linker->empty() ? "ld.lld" : *linker), llvm_programs};
}

}  // namespace adarare::afl
