#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "tools/build/families.h"
#include "tools/build/file_kind.h"
#include "tools/build/toolchain.h"
#include "tools/ensemble/project/project.h"
#include "tools/ensemble/sharing.h"
#include "tools/ensemble/store/project.h"

namespace adarare::project {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostHarnesses = 10'000;

bool can_be_fuzzed(const fs::path& program) {
  return file_contains(program, build::runtime_mark(build::Family::kContext)) ||
         file_contains(program, build::runtime_mark(build::Family::kLibfuzzer));
}

bool is_linked_program(const fs::directory_entry& entry) {
  return entry.is_regular_file() && !build::is_shared_library_name(entry) &&
         entry.path().extension() != ".o" && build::kind_of(entry) == build::FileKind::kElf;
}

// The other families' folders hold the same harnesses again.
std::vector<std::string> programs_in(const fs::path& bin) {
  std::error_code failure;
  fs::recursive_directory_iterator entry(bin, failure);
  if (failure == std::errc::not_a_directory) {
    throw Error("{} is no folder. Give its folder, or use `adarare ensemble` for one target.",
                printable(bin.native()));
  }
  if (failure) {
    throw Error("cannot read {}: {}. Give the folder that `adarare build -o` made.",
                printable(bin.native()), failure.message());
  }
  std::vector<std::string> names;
  for (; entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string name = entry->path().filename();
    const std::optional<build::Family> family = build::find_family(name);
    const bool is_family = family && family != build::Family::kContext && entry.depth() == 0;
    if (name.starts_with('.') || (is_family && entry->is_directory()) ||
        store::is_project(entry->path())) {
      entry.disable_recursion_pending();
    } else if (is_linked_program(*entry)) {
      names.push_back(entry->path().lexically_relative(bin));
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

void keep_matching(const Options& options, std::vector<std::string>& names) {
  if (options.patterns.empty()) return;
  const auto matches = [](const std::string& pattern, const std::string& name) {
    return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  };
  for (const std::string& pattern : options.patterns) {
    if (std::ranges::any_of(names, [&](const auto& name) { return matches(pattern, name); })) {
      continue;
    }
    throw Error("no harness in {} matches '{}'. Give --harnesses their paths below that folder.",
                printable(options.bin.native()), printable(pattern));
  }
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::none_of(options.patterns,
                                [&](const std::string& pattern) { return matches(pattern, name); });
  });
}

harness::Request request_for(const Options& options, const std::string& name) {
  if (printable(name) != name) {
    throw Error("the name of the harness {} is not printable UTF-8. Rename it.", printable(name));
  }
  if (access((options.bin / name).c_str(), X_OK) != 0) {
    throw Error("the harness {0} may not be run. Copying can lose that right: chmod +x {0}",
                shell_word((options.bin / name).native()));
  }
  harness::Request request = options.common.harness;
  request.name = name;
  request.target = {options.bin / name};
  request.out = store::harness_folder(request.out, name);
  const fs::path seeds = fs::path(request.seeds) / name;
  request.seeds = !request.seeds.empty() && exists(seeds) ? seeds : "";
  return request;
}

}  // namespace

share::Identity identity_of(const Options& options) {
  std::vector<std::string> names = programs_in(options.bin);
  std::erase_if(names, [&](const std::string& name) {
    return !share::is_harness_name(name) || access((options.bin / name).c_str(), X_OK) != 0;
  });
  const fs::path first = options.bin / names.at(0);
  return ensemble::identity_of(true, std::move(names), first);
}

std::vector<harness::Request> find_harnesses(const Options& options) {
  ensemble::check_options(options.common);
  std::vector<std::string> names = programs_in(options.bin);
  keep_matching(options, names);
  if (names.size() > kMostHarnesses) {
    throw Error("{} holds {} programs, and a project takes {}. Choose some with --harnesses.",
                printable(options.bin.native()), names.size(), kMostHarnesses);
  }
  std::vector<harness::Request> requests;
  for (const std::string& name : names) {
    const fs::path program = options.bin / name;
    if (can_be_fuzzed(program)) {
      requests.push_back(request_for(options, name));
    } else if (file_contains(program, "LLVMFuzzerTestOneInput")) {
      throw Error("the harness {} is not instrumented. Link it with $CXX $LIB_FUZZING_ENGINE.",
                  printable(program.native()));
    } else {
      fmt::print(stderr, "adarare: left out {}: it is not instrumented\n", printable(name));
    }
  }
  if (requests.empty()) {
    throw Error(
        "{} holds no harness that can be run. Give the folder that `adarare build -o` made.",
        printable(options.bin.native()));
  }
  const std::string& seeds = options.common.harness.seeds;
  const auto has_seeds = [](const harness::Request& request) { return !request.seeds.empty(); };
  if (!seeds.empty() && std::ranges::none_of(requests, has_seeds)) {
    throw Error("{0} holds no harness's seeds. Put them in a folder of its name, such as {0}/{1}.",
                printable(seeds), requests.front().name);
  }
  return requests;
}

}  // namespace adarare::project
