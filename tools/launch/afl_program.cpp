#include "tools/launch/afl_program.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "tools/launch/inherited_file.h"

namespace adarare::launch {
namespace {

// What the program prints on both streams, whatever its exit status.
std::string output_of(std::string program, std::string argument) {
  const FileDescriptor output = memory_file("");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDERR_FILENO);
  const std::array<char*, 3> words = {program.data(), argument.data(), nullptr};
  pid_t child = 0;
  if (posix_spawn(&child, program.c_str(), &actions, nullptr, words.data(), environ) == 0) {
    waitpid(child, nullptr, 0);
  }
  posix_spawn_file_actions_destroy(&actions);
  return read_file(path_of(output), size_t{1} << 20);
}

}  // namespace

std::filesystem::path find_afl_program(std::string_view name) {
  const char* folder = std::getenv("AFL_PATH");
  if (folder != nullptr && *folder != '\0') {
    if (auto found = find_program(fmt::format("{}/{}", folder, name))) return *found;
  }
  if (auto found = find_program(name)) return *found;
  throw Error(
      "{} is neither in AFL_PATH nor on PATH. Install AFL++ (apt-get install afl++), or set "
      "AFL_PATH to the folder of your own build.",
      name);
}

std::optional<AflVersion> afl_version(const std::filesystem::path& afl_fuzz) {
  // Releases that lack this option refuse it, but only after a banner with the same words.
  const std::string answer = output_of(afl_fuzz, "--version");
  const size_t banner = answer.find("afl-fuzz++");
  AflVersion version{};
  if (banner == std::string::npos ||
      std::sscanf(&answer[banner], "afl-fuzz++%4d.%4d", &version.release, &version.update) != 2) {
    return std::nullopt;
  }
  return version;
}

}  // namespace adarare::launch
