#include "tools/harness/harness.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "libadarare/binary/family_builds.h"
#include "libadarare/exec/target.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"
#include "tools/build/families.h"
#include "tools/ensemble/store/folder.h"
#include "tools/harness/options_file.h"
#include "tools/harness/seeds.h"

namespace adarare::harness {
namespace {

namespace fs = std::filesystem;

// Long enough to pass the check for a short header with which many harnesses begin.
constexpr std::string_view kBuiltInSeed = "0123456789abcdef";

fs::path find_target(const std::string& name) {
  if (const auto program = find_program(name)) return fs::absolute(*program);
  throw Error("there is no program {}. Give the path of one that `adarare build` made.", name);
}

// As a shell makes of `-- bin/*_fuzzer`. A program with a main() of its own may well take another
// as an argument, so then all of the words must be its neighbours.
void refuse_many_harnesses(const Harness& harness, const fs::path& typed) {
  const auto runtime_of = [](const fs::path& file) {
    return exec::Target({fs::absolute(file)}, {}).runtime;
  };
  const bool are_neighbours = std::ranges::all_of(harness.arguments, [&](const fs::path& word) {
    return word.parent_path() == typed.parent_path();
  });
  for (const std::string& word : harness.arguments) {
    if (word.find('/') == std::string::npos || !find_program(word)) continue;
    const exec::Runtime first = runtime_of(harness.program);
    const exec::Runtime other = runtime_of(word);
    if ((first.has_driver && other.has_driver) ||
        (are_neighbours && first.is_present && other.is_present)) {
      throw Error(
          "{} is another harness, and would only be an argument of {}. Name one, or fuzz them all "
          "with `adarare project -o OUT {}`.",
          printable(word), printable(typed.native()),
          shell_word(fs::path(word).parent_path().native()));
    }
  }
}

// The program's name with that ending: beside it, or beside what it is a link to or a build of.
std::optional<fs::path> find_beside(const fs::path& program, std::string_view suffix) {
  std::vector<fs::path> names = binary::link_chain(program);
  if (const auto main = main_build_of(program)) names.push_back(*main);
  for (fs::path& name : names) {
    std::error_code absent;
    if (fs::exists(name += suffix, absent)) return name;
  }
  return std::nullopt;
}

// Each key that is passed over joins the file's `unused`.
class OptionsApplier {
 public:
  OptionsApplier(const Request& request, OptionsFile& file, Harness& harness, const Say& say)
      : request_(request), file_(file), harness_(harness), say_(say) {}

  // Returns what now holds, in words.
  std::vector<std::string> apply() && {
    apply_dictionary();
    apply_length();
    apply_limits();
    apply_variables();
    return std::move(used_);
  }

 private:
  void pass_over(std::string_view key, std::string_view why) {
    file_.unused.push_back(fmt::format("[libfuzzer] {} ({})", key, why));
  }

  void apply_dictionary() {
    std::error_code absent;
    if (!file_.dictionary) return;
    if (!request_.dictionaries.empty()) return pass_over("dict", "-x is given");
    if (!fs::exists(*file_.dictionary, absent)) {
      return pass_over("dict", "there is no " + file_.dictionary->string());
    }
    harness_.dictionaries = {*file_.dictionary};
  }

  void apply_length() {
    constexpr int64_t kLeastOfAfl = 4;
    constexpr const char* kVariable = "AFL_INPUT_LEN_MAX";
    if (!file_.max_len) return;
    if (request_.has_max_len) return pass_over("max_len", "-G is given");
    const auto users = parse_number<int64_t>(get_variable(kVariable));
    if (users) pass_over("max_len", fmt::format("{} is set", kVariable));
    const int64_t wanted = users.value_or(*file_.max_len);
    const size_t length = std::clamp<int64_t>(wanted, kLeastOfAfl, exec::kLargestInput);
    harness_.max_len = length;
    if (!users) used_.push_back(fmt::format("max_len {}", length));
    if (wanted < kLeastOfAfl) {
      say_(fmt::format("inputs have up to {} bytes, since afl-fuzz takes no less", length));
    }
  }

  void apply_limits() {
    constexpr int64_t kLongestTimeoutSeconds = 3600;
    if (file_.timeout_s && request_.timeout_ms) {
      pass_over("timeout", "-t is given");
    } else if (file_.timeout_s) {
      const int64_t seconds = std::min(*file_.timeout_s, kLongestTimeoutSeconds);
      harness_.timeout_ms = 1000 * seconds;
      harness_.is_timeout_from_file = true;
      used_.push_back(fmt::format("timeout {} s", seconds));
    }
    if (!file_.rss_limit_mb) return;
    if (!request_.can_limit_memory) return pass_over("rss_limit_mb", "afl-fuzz has no such limit");
    if (request_.memory_mb) return pass_over("rss_limit_mb", "-m is given");
    harness_.memory_mb = file_.rss_limit_mb;
    used_.push_back(fmt::format("rss_limit_mb {}", *file_.rss_limit_mb));
  }

  // Of a sanitizer's options the last wins.
  void apply_variables() {
    for (const auto& [name, list] : file_.sanitizers) {
      const std::string users = get_variable(name);
      harness_.variables[name] = users.empty() ? list : fmt::format("{}:{}", list, users);
      used_.push_back(fmt::format("{}={}", name, list));
    }
    for (const auto& [name, value] : file_.environment) {
      if (get_variable(name).empty()) {
        harness_.variables[name] = value;
        used_.push_back(name);
      } else {
        file_.unused.push_back(fmt::format("[env] {} (it is set already)", name));
      }
    }
  }

  const Request& request_;
  OptionsFile& file_;
  Harness& harness_;
  const Say& say_;
  std::vector<std::string> used_;
};

void apply_options(const Request& request, Harness& harness, const Say& say) {
  const std::optional<fs::path> path = find_beside(harness.program, ".options");
  if (!path) return;
  if (!is_plain_file(*path)) throw Error("{} is not a file. Remove it.", path->string());
  OptionsFile file = parse_options(read_file(*path, kLargestOptionsFile), *path);
  const std::vector<std::string> used = OptionsApplier(request, file, harness, say).apply();
  const auto list = [&](const char* heading, const std::vector<std::string>& items) {
    if (items.empty()) return;
    say(printable(fmt::format("{} {}: {}", heading, path->string(), fmt::join(items, ", "))));
  };
  list("using", used);
  list("not used from", file.unused);
}

SeedFolder& folder_for_copies(Harness& harness) {
  if (!harness.copies) harness.copies = std::make_shared<SeedFolder>();
  return *harness.copies;
}

void take_archive(const fs::path& zip, Harness& harness, const Say& say) {
  if (!is_plain_file(zip)) throw Error("{} is not a file. Remove it.", zip.string());
  harness.seeds =
      unpack(zip, harness.max_len.value_or(exec::kLargestInput), folder_for_copies(harness));
  say(fmt::format("unpacked {} from {}", counted(harness.seeds.size(), "seed"),
                  printable(zip.native())));
}

// One that cannot be read is left for the engine to report.
void cut_long_seeds(size_t longest, Harness& harness, const Say& say) {
  size_t count = 0;
  for (fs::path& seed : harness.seeds) {
    std::error_code failure;
    if (file_size(seed, failure) <= longest || failure || access(seed.c_str(), R_OK) != 0) continue;
    seed = folder_for_copies(harness).add(seed.native(), read_start(seed, longest));
    ++count;
  }
  if (count > 0) say(fmt::format("cut {} to max_len, in copies", counted(count, "seed")));
}

void take_given_seeds(const Request& request, Harness& harness, const Say& say) {
  const std::string& given = request.seeds;
  const bool is_file = is_plain_file(given);
  if (is_file && given.ends_with(kArchiveSuffix)) return take_archive(given, harness, say);
  if (is_file && given.ends_with(".zip")) {
    say(fmt::format("{} is taken as one input. Only a name that ends in {} is unpacked.",
                    printable(given), kArchiveSuffix));
  }
  harness.seeds = is_file ? std::vector<fs::path>{given} : list_files(given, request.out);
  const auto is_empty = [](const fs::path& seed) {
    std::error_code failure;
    return file_size(seed, failure) == 0;
  };
  if (std::ranges::all_of(harness.seeds, is_empty)) harness.seeds.clear();
  if (harness.max_len) cut_long_seeds(*harness.max_len, harness, say);
}

bool has_corpus(const fs::path& out) {
  std::error_code absent;
  return store::is_ensemble(out) && !fs::is_empty(out / "corpus", absent) && !absent;
}

void gather_seeds(const Request& request, Harness& harness, const Say& say) {
  if (request.seeds == "-") return;
  if (!request.seeds.empty()) take_given_seeds(request, harness, say);
  const std::optional<fs::path> zip = find_beside(harness.program, kArchiveSuffix);
  std::error_code absent;
  if (zip && !equivalent(*zip, request.seeds, absent)) {
    if (harness.seeds.empty()) {
      take_archive(*zip, harness, say);
    } else {
      say(fmt::format("{} is not used, since -i gives the seeds", printable(zip->native())));
    }
  }
  if (!harness.seeds.empty() || has_corpus(request.out)) return;
  const std::string_view seed = kBuiltInSeed.substr(0, harness.max_len.value_or(SIZE_MAX));
  harness.seeds = {folder_for_copies(harness).add("built-in", seed)};
  say("there are no seeds, so fuzzing starts from a built-in input");
}

}  // namespace

std::optional<fs::path> main_build_of(const fs::path& program) {
  const fs::path path = program.lexically_normal();
  for (fs::path folder = path.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (!build::find_family(folder.filename().native())) continue;
    fs::path main = folder.parent_path() / path.lexically_relative(folder);
    if (is_plain_file(main)) return main;
  }
  return std::nullopt;
}

Harness prepare(const Request& request, const Say& say) {
  Harness harness{.program = find_target(request.target.front()),
                  .arguments = {request.target.begin() + 1, request.target.end()},
                  .dictionaries = request.dictionaries,
                  .timeout_ms = request.timeout_ms,
                  .memory_mb = request.memory_mb};
  refuse_many_harnesses(harness, request.target.front());
  apply_options(request, harness, say);
  if (harness.dictionaries.empty()) {
    if (const auto beside = find_beside(harness.program, ".dict")) harness.dictionaries = {*beside};
  }
  if (request.dictionaries.empty() && !harness.dictionaries.empty()) {
    say(fmt::format("using the dictionary {}", printable(harness.dictionaries.front())));
  }
  gather_seeds(request, harness, say);
  return harness;
}

}  // namespace adarare::harness
