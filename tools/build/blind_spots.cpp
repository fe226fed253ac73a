#include "tools/build/blind_spots.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include "libadarare/support/display.h"
#include "libadarare/support/lines.h"
#include "libadarare/support/process.h"
#include "libadarare/support/text.h"

namespace adarare::build {
namespace {

constexpr std::array kPartsOfLibc = {"ld-linux",     "libc.so",  "libdl.so",
                                     "libgcc_s.so",  "libm.so",  "libpthread.so",
                                     "libresolv.so", "librt.so", "libutil.so"};

// These write to none of the program's memory. Templates alone, as in std::vector, need no more.
constexpr std::array kHarmlessInCxxLibrary = {"__throw_",
                                              "_ZTI",
                                              "_ZNSt8ios_base4Init",
                                              "_ZSt21ios_base_library_init",
                                              "_ZSt9terminate",
                                              "__glibcxx_assert_fail"};

// clang++ links the C++ library into everything, so only its use counts.
bool uses_cxx_library(const std::filesystem::path& program, const std::filesystem::path& nm) {
  const std::string symbols = capture_output({nm, "--dynamic", "--undefined-only", program}, {});
  return std::ranges::any_of(split_lines(symbols), [](std::string_view line) {
    const auto holds = [&](std::string_view part) { return line.find(part) != line.npos; };
    return holds("@GLIBCXX_") && std::ranges::none_of(kHarmlessInCxxLibrary, holds);
  });
}

// The shared libraries that `program` uses and MSan cannot see into. It takes what they write for
// uninitialised. Those in `out` were built by the same script, and MSan has stand-ins for libc.
std::vector<std::string> libraries_hidden_from_msan(const std::filesystem::path& program,
                                                    const std::filesystem::path& out,
                                                    const std::filesystem::path& llvm_programs) {
  std::set<std::string, std::less<>> built;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(out)) {
    built.insert(entry.path().filename());
  }
  const std::string headers = capture_output({llvm_programs / "llvm-objdump", "-p", program}, {});
  constexpr std::string_view kNeeded = "NEEDED ";
  std::vector<std::string> hidden;
  for (const std::string_view line : split_lines(headers)) {
    if (!trim(line).starts_with(kNeeded)) continue;
    const std::string_view name = trim(trim(line).substr(kNeeded.size()));
    const auto is_named = [&](std::string_view start) { return name.starts_with(start); };
    if (built.contains(name) || std::ranges::any_of(kPartsOfLibc, is_named)) continue;
    if (is_named("libstdc++") && !uses_cxx_library(program, llvm_programs / "llvm-nm")) continue;
    hidden.emplace_back(name);
  }
  return hidden;
}

}  // namespace

std::vector<std::string> wrappers_warnings(const std::filesystem::path& log,
                                           const Targets& targets) {
  constexpr std::string_view kStart = "adarare-clang-lto: warning: ";
  std::set<std::string> found;
  std::ifstream file(log);
  for (std::string line; read_line(file, line) != LineEnd::kNoLine;) {
    if (!line.starts_with(kStart)) continue;
    line.erase(0, kStart.size());
    const auto is_its_subject = [&](const std::filesystem::path& target) {
      return line.starts_with(target.filename().string() + ' ');
    };
    if (std::ranges::any_of(targets, is_its_subject)) found.insert(printable(line));
  }
  return {found.begin(), found.end()};
}

std::vector<std::string> drop_misleading_msan_targets(const std::filesystem::path& out,
                                                      Targets& targets,
                                                      const Toolchain& toolchain) {
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> dropped;
  for (const std::filesystem::path& target : targets) {
    const auto hidden = libraries_hidden_from_msan(out / target, out, toolchain.llvm_programs());
    if (hidden.empty()) continue;
    warnings.push_back(fmt::format(
        "{} gets no msan build: it uses {}, which MSan cannot see into, so its reports would be "
        "false. Have the script build that code too.",
        target.string(), fmt::join(hidden, " and ")));
    dropped.push_back(target);
  }
  // Only now, since one target may be a link to another.
  for (const std::filesystem::path& target : dropped) {
    std::filesystem::remove(out / target);
    targets.erase(target);
  }
  return warnings;
}

}  // namespace adarare::build
