#include "tools/build/llvm_cov.h"

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/process.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"

namespace adarare::build {
namespace fs = std::filesystem;

LlvmCov::LlvmCov(fs::path programs) : programs_(std::move(programs)) {
  for (const char* tool : {"llvm-profdata", "llvm-cov"}) {
    if (find_program((programs_ / tool).native())) continue;
    throw Error("{} is missing. Install the llvm package that the coverage family is built with.",
                (programs_ / tool).string());
  }
}

void LlvmCov::merge(const Paths& profiles, const fs::path& sum) const {
  const ScratchFolder scratch;
  replace_file(scratch.path() / "empty", "");
  std::vector<std::string> words = {"-o", sum};
  words.insert(words.end(), profiles.begin(), profiles.end());
  if (profiles.empty()) words.push_back(scratch.path() / "empty");
  run("llvm-profdata", "merge", words);
}

std::string LlvmCov::show(const fs::path& profile) const {
  return run("llvm-profdata", "show", {"--all-functions", profile});
}

std::string LlvmCov::exported(const Paths& objects, const fs::path& profile,
                              std::vector<std::string> options) const {
  options.insert(options.end(), {"-instr-profile", profile, objects.at(0)});
  for (size_t i = 1; i < objects.size(); ++i)
    options.insert(options.end(), {"-object", objects[i]});
  return run("llvm-cov", "export", options);
}

// The words go in a response file, since a project may have thousands of objects.
std::string LlvmCov::run(const char* tool, const char* verb,
                         const std::vector<std::string>& words) const {
  constexpr size_t kLongestOutput = size_t{4} << 30;
  const ScratchFolder scratch;
  std::string list;
  for (const std::string& word : words) {
    for (const char letter : word) list += {'\\', letter};
    list += '\n';
  }
  replace_file(scratch.path() / "words", list);
  const int status =
      run_and_wait({"sh", "-c", R"(exec "$1" "$2" "@$0/words" >"$0/out" 2>"$0/errors")",
                    scratch.path(), programs_ / tool, verb});
  if (status != 0) {
    throw Error("{} {} failed: {}", tool, verb,
                printable(trim(read_tail(scratch.path() / "errors", 500))));
  }
  return read_file(scratch.path() / "out", kLongestOutput);
}

}  // namespace adarare::build
