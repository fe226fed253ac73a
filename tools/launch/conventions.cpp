#include "tools/launch/conventions.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "libadarare/audit/run_record.h"
#include "libadarare/mutate/dictionary_file.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/inherited_file.h"
#include "tools/harness/harness.h"
#include "tools/harness/seeds.h"

namespace adarare::launch {
namespace {

namespace fs = std::filesystem;

void tell_user(const std::string& message) { fmt::print(stderr, "adarare: {}\n", message); }

// Replaces the value of an option that is there, and else puts the option first.
void set_option(afl::FuzzArguments& arguments, char letter, const std::string& value) {
  const auto found = std::ranges::find(arguments.values, letter, &afl::OptionValue::letter);
  if (found != arguments.values.end()) return arguments.set_value(*found, value);
  arguments.afl.insert(arguments.afl.begin(), {std::string{'-', letter}, value});
  for (afl::OptionValue& option : arguments.values) option.word += 2;
  arguments.values.insert(arguments.values.begin(), {letter, 1, 0});
  arguments.target += 2;
}

std::string instance_name(const afl::FuzzArguments& arguments) {
  const std::string name =
      arguments.value_of('M').value_or(arguments.value_of('S').value_or("default"));
  return name.substr(0, name.find_first_of(":/"));
}

// The second folder holds the queue while a resume starts.
bool holds_campaign(const fs::path& instance) {
  return std::ranges::any_of(std::array{"queue", "_resume"}, [&](const char* name) {
    std::error_code absent;
    const fs::directory_iterator entries(instance / name, absent);
    return std::any_of(begin(entries), end(entries),
                       [](const fs::directory_entry& entry) { return entry.is_regular_file(); });
  });
}

bool holds_no_seeds(const fs::path& folder, const fs::path& out) {
  std::error_code absent;
  return is_directory(folder, absent) &&
         std::ranges::all_of(harness::list_files(folder, out),
                             [&](const fs::path& file) { return file_size(file, absent) == 0; });
}

// For a Request: "-" to resume. Like afl-fuzz, it takes only the queue of another instance.
std::string source_of_seeds(const afl::FuzzArguments& arguments, const fs::path& out) {
  std::string given = arguments.value_of('i').value_or("");
  if (given == "-") return given;
  // With -n, afl-fuzz may have no folder for the instance.
  const fs::path instance = out / instance_name(arguments);
  if (holds_campaign(instance) ||
      (arguments.flags.find('n') != std::string::npos && holds_campaign(out))) {
    if (given.empty() || holds_no_seeds(given, out)) {
      tell_user(fmt::format("resuming {}", printable(out.native())));
      return "-";
    }
    if (!get_variable("AFL_AUTORESUME").empty() && is_plain_file(instance / "fuzzer_stats")) {
      return "-";
    }
  }
  std::error_code absent;
  const fs::path queue = fs::path(given) / "queue";
  return !given.empty() && is_directory(queue, absent) ? queue.string() : given;
}

// afl-fuzz links its seeds into its queue, so these take no more room, and go with the campaign.
void place_seeds(const std::vector<fs::path>& seeds, const fs::path& folder) try {
  fs::remove_all(folder);
  fs::create_directories(folder);
  for (size_t i = 0; i < seeds.size(); ++i) {
    constexpr size_t kLongestName = 64;
    const std::string name = seeds[i].filename().string().substr(0, kLongestName);
    fs::copy_file(seeds[i], folder / fmt::format("{:06}-{}", i, name));
  }
} catch (const fs::filesystem_error& failure) {
  throw Error("cannot put the seeds in {}: {}. Give -o a folder that can be written.",
              printable(folder.native()), failure.code().message());
}

// The user did not ask for it, so no line in it may stop afl-fuzz.
void add_dictionary(afl::FuzzArguments& arguments, const std::vector<std::string>& sources) {
  std::vector<std::string> warnings;
  const std::string text = mutate::portable_dictionary(sources, warnings);
  std::ranges::for_each(warnings, tell_user);
  if (!text.empty()) set_option(arguments, 'x', lasting_path_of(memory_file(text)));
}

void set_variables(const harness::Harness& harness) {
  std::vector<std::string> names;
  for (const auto& [name, value] : variables_for_afl(harness.variables, harness.program)) {
    set_variable(name, value);
    names.push_back(name);
  }
  if (names.empty()) return;
  set_variable(audit::kAlsoRecordVariable, fmt::format("{}", fmt::join(names, " ")));
}

}  // namespace

std::map<std::string, std::string> variables_for_afl(std::map<std::string, std::string> variables,
                                                     const fs::path& program) {
  const auto is_of_sanitizer = [](const auto& pair) { return pair.first.ends_with("SAN_OPTIONS"); };
  if (std::ranges::none_of(variables, is_of_sanitizer)) return variables;
  const auto complete = [&](const char* name, const char* mark, const char* needs,
                            const char* defaults) {
    const bool is_built_in = file_contains(program, mark);
    if (!is_built_in && !variables.contains(name)) return;
    std::string& value = variables.emplace(name, get_variable(name)).first->second;
    value = fmt::format("abort_on_error=1:symbolize=0{}{}{}{}", needs, is_built_in ? defaults : "",
                        value.empty() ? "" : ":", value);
  };
  complete("ASAN_OPTIONS", "__asan_init", "",
           ":detect_leaks=0:malloc_context_size=0:detect_odr_violation=0"
           ":allocator_may_return_null=1");
  complete("MSAN_OPTIONS", "__msan_init", ":exit_code=86", ":allocator_may_return_null=1");
  complete("UBSAN_OPTIONS", "__ubsan_handle_", "", ":halt_on_error=1");
  return variables;
}

void follow_conventions(afl::FuzzArguments& arguments) {
  const fs::path out = arguments.value_of('o').value_or("");
  if (out.empty() || arguments.target >= arguments.afl.size() ||
      !find_program(arguments.afl[arguments.target])) {
    return;
  }
  harness::Request request = {
      .target = {arguments.afl.begin() + arguments.target, arguments.afl.end()},
      .seeds = source_of_seeds(arguments, out),
      .out = out,
      .has_max_len = arguments.value_of('G').has_value(),
      .can_limit_memory = false};
  if (const auto given = arguments.value_of('x')) request.dictionaries = {*given};
  if (const auto given = arguments.value_of('t')) {
    request.timeout_ms = std::strtoll(given->c_str(), nullptr, 10);
  }
  const harness::Harness harness = harness::prepare(request, tell_user);

  if (request.dictionaries.empty()) add_dictionary(arguments, harness.dictionaries);
  if (harness.max_len) set_option(arguments, 'G', std::to_string(*harness.max_len));
  if (harness.is_timeout_from_file) {
    set_option(arguments, 't', std::to_string(harness.timeout_ms.value_or(0)));
  }
  set_variables(harness);
  if (request.seeds == "-") {
    set_option(arguments, 'i', "-");
  } else if (harness.copies || is_plain_file(request.seeds)) {
    const fs::path folder = out / (".adarare_seeds-" + instance_name(arguments));
    place_seeds(harness.seeds, folder);
    set_option(arguments, 'i', folder);
  }
}

}  // namespace adarare::launch
