#include "tools/ensemble/engines/requirements.h"

#include <unistd.h>

#include "libadarare/afl/programs/programs.h"
#include "libadarare/binary/family_builds.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/process.h"
#include "tools/build/families.h"
#include "tools/harness/harness.h"

namespace adarare::engines {

namespace fs = std::filesystem;

namespace {

// Such as bin/asan/TARGET, which is fuzzed as a lone binary.
void refuse_if_of_a_family(const fs::path& target, const std::string& wanted) {
  const auto main = harness::main_build_of(target);
  if (!main) return;
  throw Unavailable(fmt::format("it needs the {} build; name {} as the target, to use every family",
                                wanted, main->string()));
}

}  // namespace

fs::path require_build(const fs::path& target, const std::string& family) {
  fs::path path = binary::family_binary(target, family);
  if (find_program(path.native())) return path;
  refuse_if_of_a_family(target, family);
  throw Unavailable(
      fmt::format("there is no {} build at {}; {}", family, path.string(),
                  build::find_family(family) ? "`adarare build` makes one" : "put one there"));
}

fs::path require_own_library(std::string_view name) {
  fs::path path = own_library(name);
  if (access(path.c_str(), R_OK) == 0) return path;
  throw Unavailable(fmt::format(
      "{} is missing; run make, or keep AdaRare's bin/ and lib/ folders together", path.string()));
}

fs::path require_mutator(const fs::path& name) {
  std::vector<fs::path> folders = {"/usr/local/lib/afl", "/usr/lib/afl"};
  if (const fs::path afl = get_variable("AFL_PATH"); !afl.empty()) {
    // In AFL++'s sources, NAME-mutator.so is built in custom_mutators/NAME.
    const std::string source = name.native().substr(0, name.native().find_first_of("-."));
    folders.insert(folders.begin(), {afl, afl / "custom_mutators" / source});
  }
  if (name.has_parent_path()) folders = {"."};
  for (const fs::path& folder : folders) {
    if (access((folder / name).c_str(), R_OK) == 0) return fs::absolute(folder / name);
  }
  throw Unavailable(
      fmt::format("{} is not installed; put it in {}", name.string(),
                  name.has_parent_path() ? "place" : "AFL_PATH or /usr/local/lib/afl"));
}

fs::path require_target(const fs::path& target, const Description& engine) {
  const fs::path own = binary::family_binary(target, engine.build);
  const bool is_lone = own == target || !find_program(own.native());
  if (!is_lone || engine.lone_binary_holds.empty()) return require_build(target, engine.build);
  if (file_contains(target, engine.lone_binary_holds)) return target;
  if (own != target) return require_build(target, engine.build);
  refuse_if_of_a_family(target, engine.build);
  throw Unavailable(
      fmt::format("{} is not instrumented for it; build it with `adarare build`", target.string()));
}

fs::path require_program(const std::string& name) {
  if (!name.starts_with("afl-")) {
    if (const auto found = find_program(name)) return fs::absolute(*found);
    throw Unavailable(fmt::format("{} is not installed; put it on PATH", name));
  }
  try {
    return afl::find_afl_program(name);
  } catch (const Error&) {
    throw Unavailable(fmt::format("{} is not installed; install AFL++, or set AFL_PATH", name));
  }
}

}  // namespace adarare::engines
