#include "libadarare/exec/sanitized_builds.h"

#include <map>
#include <string_view>

#include "libadarare/binary/family_builds.h"
#include "libadarare/binary/twin.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::exec {
namespace {

constexpr const char* kLibraryPathVariable = "LD_LIBRARY_PATH";

// A library without a twin gets a link, since the program may find it only from its own folder.
void gather_libraries(const Target& target, const std::filesystem::path& folder) {
  for (const auto& [name, library] : shared_libraries(target)) {
    const std::filesystem::path file = folder / std::filesystem::path(name).filename();
    std::filesystem::remove(file);
    if (!binary::extract_twin(library, file)) create_symlink(library, file);
  }
}

}  // namespace

// The dynamic loader lists them in lines such as "libz.so.1 => /lib/libz.so.1 (0x7f0)", or
// "./libz.so (0x7f0)" for one that is asked for by its path, and then exits.
std::map<std::string, std::filesystem::path> shared_libraries(const Target& target) {
  const std::filesystem::path start = absolute(target.folder / ".");
  const std::string listing =
      capture_output({"/bin/sh", "-c", R"(cd "$1" && LD_TRACE_LOADED_OBJECTS=1 exec "$2")", "sh",
                      start, absolute(target.program)},
                     {fmt::format("{}={}", kLibraryPathVariable,
                                  target.variables.value_of(kLibraryPathVariable))});
  constexpr std::string_view kArrow = " => ";
  std::map<std::string, std::filesystem::path> libraries;
  for (const std::string_view line : split_lines(listing)) {
    const size_t address = line.rfind(" (0x");
    if (address == std::string_view::npos || line.find('/') == std::string_view::npos) continue;
    const std::string_view entry = trim(line.substr(0, address));
    const size_t arrow = entry.find(kArrow);
    const size_t file = arrow == std::string_view::npos ? 0 : arrow + kArrow.size();
    libraries.emplace(entry.substr(0, arrow), start / entry.substr(file));
  }
  return libraries;
}

bool checks_memory(const std::filesystem::path& program) {
  return file_contains(program, "__asan_init") || file_contains(program, "__msan_init");
}

std::vector<SanitizedBuild> find_sanitized_builds(const std::filesystem::path& program) {
  std::vector<SanitizedBuild> builds;
  const auto add_family = [&](const char* name) {
    const std::filesystem::path file = binary::family_binary(absolute(program), name);
    if (is_plain_file(file)) builds.push_back({name, file});
  };
  add_family("asan");
  if (builds.empty() && binary::has_twin(program)) builds.push_back({"twin", program});
  if (!builds.empty() && checks_memory(program)) builds.clear();
  add_family("ubsan");
  add_family("msan");
  return builds;
}

Target sanitized_target(const Target& target, const SanitizedBuild& build,
                        const std::filesystem::path& folder) {
  if (!build.is_twin()) return target.with_program(build.file);

  const std::filesystem::path home = absolute(folder);
  create_directories(home);
  const std::filesystem::path program = home / build.file.filename();
  if (!binary::extract_twin(build.file, program)) {
    throw Error("{} has no twin any more. Build it again with adarare-clang-lto.",
                build.file.string());
  }
  gather_libraries(target, home);
  Target twin = target.with_program(program);
  const std::string users = target.variables.value_of(kLibraryPathVariable);
  twin.variables.set(kLibraryPathVariable, home.string() + (users.empty() ? "" : ":") + users);
  return twin;
}

}  // namespace adarare::exec
