#include "tools/harness/harness.h"

#include <algorithm>
#include <set>

#include "libadarare/binary/family_builds.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"

namespace adarare::harness {
namespace {

namespace fs = std::filesystem;

fs::path find_target(const std::string& name) {
  if (const auto program = find_program(name)) return fs::absolute(*program);
  throw Error("there is no program {}. Give the path of one that `adarare build` made.", name);
}

// The file itself, or every file below the folder, in order. Hidden ones and `out` are left out.
// Links are followed, and no folder is read twice.
std::vector<fs::path> list_seeds(const fs::path& seeds, const fs::path& out) {
  std::error_code failure;
  if (fs::is_regular_file(seeds, failure)) {
    if (seeds.filename().string().ends_with("_seed_corpus.zip")) {
      throw Error("{} is an archive of seeds. Unzip it, and give -i the folder.", seeds.string());
    }
    return {seeds};
  }
  std::vector<fs::path> files;
  std::set<fs::path> seen = {fs::canonical(seeds, failure),
                             fs::weakly_canonical(fs::absolute(out), failure)};
  for (std::vector<fs::path> pending = {seeds}; !pending.empty();) {
    const fs::directory_iterator folder(pending.back(), failure);
    if (failure) {
      throw Error("cannot read the seeds in {}: {}. Give -i a folder of sample inputs.",
                  pending.back().string(), failure.message());
    }
    pending.pop_back();
    for (const fs::directory_entry& entry : folder) {
      if (entry.path().filename().native().starts_with('.')) continue;
      if (entry.is_regular_file(failure)) {
        files.push_back(entry);
      } else if (entry.is_directory(failure)) {
        const auto [real, is_new] = seen.insert(fs::canonical(entry));
        if (is_new) pending.push_back(*real);
      }
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

// Without -x, the dictionary is the one that an OSS-Fuzz build script leaves beside the target.
std::vector<std::string> dictionaries_for(const Request& request, const fs::path& program,
                                          const Say& say) {
  if (!request.dictionaries.empty()) return request.dictionaries;
  for (const fs::path& name : binary::link_chain(program)) {
    const std::string beside = name.string() + ".dict";
    if (!fs::exists(beside)) continue;
    say(fmt::format("using the dictionary {}", beside));
    return {beside};
  }
  return {};
}

}  // namespace

Harness prepare(const Request& request, const Say& say) {
  Harness harness{.program = find_target(request.target.front()),
                  .arguments = {request.target.begin() + 1, request.target.end()},
                  .timeout_ms = request.timeout_ms,
                  .memory_mb = request.memory_mb};
  if (!request.seeds.empty() && request.seeds != "-") {
    harness.seeds = list_seeds(request.seeds, request.out);
  }
  harness.dictionaries = dictionaries_for(request, harness.program, say);
  return harness;
}

}  // namespace adarare::harness
