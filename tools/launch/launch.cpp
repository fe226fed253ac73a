#include "tools/launch/launch.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "libadarare/afl/programs/programs.h"
#include "libadarare/config/environment.h"
#include "libadarare/config/search.h"
#include "libadarare/config/settings.h"
#include "libadarare/mutate/dictionary_file.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/inherited_file.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/process.h"
#include "libadarare/support/text.h"
#include "runtime/batch_format.h"
#include "tools/launch/conventions.h"
#include "tools/launch/machine.h"
#include "tools/launch/mutator_list.h"

namespace adarare::launch {
namespace {

constexpr int kFirstToSurviveRawBytes = 409;

// Without a byte-order mark, in UTF-8, and with no line that ends in CR alone.
std::string as_plain_text(std::string_view bytes) {
  std::string text = decode_text(bytes);
  for (size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

// afl-fuzz reads -x files itself, and only as plain text with LF or CRLF line ends. Returns what to
// give it after -x: `argument`, or a plain copy in memory of a file that it would misread or of a
// pipe. Throws Error if the dictionary cannot be read, or would hang this afl-fuzz.
std::string dictionary_for_afl(const std::string& argument, const std::filesystem::path& afl_fuzz) {
  const mutate::DictionarySource source = mutate::locate_dictionary(argument);
  if (source.is_folder) return argument;
  const std::string bytes = read_file(source.path, mutate::kMaxDictionaryFileSize);
  const std::string text = as_plain_text(bytes);

  if (const auto line = mutate::line_that_hangs_old_afl(text, source.level)) {
    const auto version = afl::afl_version(afl_fuzz);
    if (version && *version < kFirstToSurviveRawBytes) {
      throw Error(
          "{}:{}: afl-fuzz {}.{:02} loops for ever on a raw tab, control character or non-ASCII "
          "byte in a token. Write each such byte as \\xNN (a tab is \\x09), or use AFL++ 4.09c or "
          "later.",
          source.path.string(), *line, *version / 100, *version % 100);
    }
  }
  const bool has_at_sign = source.path.native().find('@') != std::string::npos;
  if (text == bytes && !has_at_sign && is_plain_file(source.path)) return argument;
  return fmt::format("{}@{}", lasting_path_of(memory_file(text)), source.level);
}

// The library resolves the settings again, and is the one to print their warnings.
config::Settings check_and_hide_settings() {
  const config::Environment environment = config::current_environment();
  config::Settings settings = config::Settings::resolve(config::Scope::kController, environment);
  for (const auto& [name, value] : environment) {
    if (!config::alarms_afl(name)) continue;
    set_variable(config::hidden_name(name), value);
    unsetenv(name.c_str());
  }
  return settings;
}

// Beside batches, afl-fuzz's seven or eight runs of each find can take a third of a young
// campaign's time. Three are enough to time it, and to see most of what varies.
void shorten_calibration(const config::Settings& settings, const afl::FuzzArguments& arguments) {
  const bool wants_batches = settings.flag("AFL_ADARARE_BATCH") && config::search_is_on(settings);
  if (!wants_batches || arguments.target >= arguments.afl.size()) return;
  const auto target = find_program(arguments.afl[arguments.target]);
  if (target && file_contains(*target, ADARARE_BATCH_MARK)) setenv("AFL_FAST_CAL", "1", 0);
}

void check_mopt(const std::string& minutes, const std::string& afl_fuzz) {
  constexpr int kFirstWithoutMinutes = 501;
  if (parse_number<int>(trim(minutes)) == -1 || afl::afl_version(afl_fuzz) >= kFirstWithoutMinutes)
    return;
  throw Error(
      "-L {}: afl-fuzz cannot run MOpt alone beside a custom mutator, which AdaRare is. Use -L -1 "
      "to run MOpt as well as the other stages, or leave -L out.",
      minutes);
}

void load_library_first() {
  const std::filesystem::path library = own_library("libadarare.so");
  if (access(library.c_str(), R_OK) != 0) {
    throw Error("cannot read {}: {}. Run make, or keep AdaRare's bin/ and lib/ folders together.",
                library.string(), std::strerror(errno));
  }
  const std::string name = "AFL_CUSTOM_MUTATOR_LIBRARY";
  set_variable(name, mutator_list(library, get_variable(name)));
}

// 4.35c frees a buffer that its custom mutator stage still uses, in the code that reads this
// variable. So any release that knows it is suspect. It is not set for the user, because it changes
// what a saved crash holds.
void warn_of_post_processor(const std::string& afl_fuzz) {
  const std::string cure = "AFL_POST_PROCESS_KEEP_ORIGINAL";
  if (!get_variable(cure).empty() ||
      !has_second_post_processor(get_variable("AFL_CUSTOM_MUTATOR_LIBRARY")) ||
      !file_contains(afl_fuzz, cure) || afl::is_patched(afl_fuzz)) {
    return;
  }
  fmt::print(stderr,
             "adarare: warning: this afl-fuzz can crash if your mutator's post_process returns a "
             "buffer of its own. Use a patched afl-fuzz, or set {}=1, which saves inputs as they "
             "were before post_process.\n",
             cure);
}

void accept_this_machine(const afl::FuzzArguments& arguments) {
  const Machine machine{.user_chose_core = std::any_of(
                            arguments.values.begin(), arguments.values.end(),
                            [](const afl::OptionValue& option) { return option.letter == 'b'; })};
  for (const auto& [name, reason] : assumptions_for(machine)) {
    set_variable(name, "1");
    fmt::print(stderr, "adarare: assuming {}=1: {}\n", name, reason);
  }
}

}  // namespace

void become_afl_fuzz(afl::FuzzArguments arguments, const std::optional<std::string>& profile) {
  if (profile) set_variable("ADARARE_PROFILE", *profile);
  shorten_calibration(check_and_hide_settings(), arguments);
  const std::string afl_fuzz = afl::find_afl_program("afl-fuzz");
  for (const afl::OptionValue& option : arguments.values) {
    if (option.letter == 'L') check_mopt(arguments.value(option), afl_fuzz);
    if (option.letter == 'x') {
      arguments.set_value(option, dictionary_for_afl(arguments.value(option), afl_fuzz));
    }
  }
  load_library_first();
  warn_of_post_processor(afl_fuzz);
  follow_conventions(arguments);
  accept_this_machine(arguments);

  arguments.afl.insert(arguments.afl.begin(), afl_fuzz);
  replace_process(arguments.afl);
}

}  // namespace adarare::launch
