#include "libadarare/afl/instance.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string_view>

#include "libadarare/afl/programs/command_line.h"
#include "libadarare/support/files.h"
#include "libadarare/support/process.h"

namespace adarare::afl {
namespace {

// AFL++ takes an empty variable as unset, and any other value, even 0, as set.
std::vector<std::string> own_arguments() {
  std::vector<std::string> words;
  std::ifstream file("/proc/self/cmdline");
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  if (!words.empty()) words.erase(words.begin());
  return words;
}

// A program that afl-fuzz starts, such as afl-tmin in a hook for -I, inherits the variables that
// name the folder and the library. It must not take itself for a fresh start there.
bool claim(const std::filesystem::path& folder) {
  constexpr const char* kOwner = "ADARARE_INTERNAL_OWNER";
  const std::string place = ":" + folder.string();
  const std::string self = std::to_string(getpid()) + place;
  if (get_variable(kOwner).ends_with(place) && get_variable(kOwner) != self) return false;
  setenv(kOwner, self.c_str(), 1);
  return true;
}

bool lists_several(std::string_view libraries) {
  constexpr std::string_view kSeparators = ";:,";
  const size_t first_end =
      libraries.find_first_of(kSeparators, libraries.find_first_not_of(kSeparators));
  return libraries.find_first_not_of(kSeparators, first_end) != std::string_view::npos;
}

}  // namespace

std::optional<Instance> current_instance() {
  Instance instance;
  instance.folder = get_variable("__AFL_OUT_DIR");
  if (instance.folder.empty()) instance.folder = get_variable("AFL_CUSTOM_INFO_OUT");
  if (instance.folder.empty() || !claim(instance.folder)) return std::nullopt;

  const FuzzArguments arguments = split_fuzz_arguments(own_arguments());
  bool may_resume = !get_variable("AFL_AUTORESUME").empty();
  for (const OptionValue& option : arguments.values) {
    if (option.letter == 'x') instance.dictionaries.push_back(arguments.value(option));
    if (option.letter == 'c') instance.cmplog = arguments.value(option);
    if (option.letter == 'i' && arguments.value(option) == "-") may_resume = true;
  }
  if (arguments.target < arguments.afl.size()) {
    instance.target = find_program(arguments.afl[arguments.target]);
  }

  // A resume that died in its dry run leaves _resume/ behind, even for a fresh start to find.
  instance.resuming = may_resume && std::filesystem::exists(instance.folder / "_resume");
  instance.custom_mutators_only = !get_variable("AFL_CUSTOM_MUTATOR_ONLY").empty();
  instance.has_other_mutators = lists_several(get_variable("AFL_CUSTOM_MUTATOR_LIBRARY")) ||
                                !get_variable("AFL_PYTHON_MODULE").empty();
  return instance;
}

}  // namespace adarare::afl
