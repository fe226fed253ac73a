#include "libadarare/afl/invocation.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include "libadarare/support/files.h"
#include "libadarare/support/process.h"

namespace adarare::afl {
namespace {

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

// The shared object that holds the address.
Dl_info object_at(const void* address) {
  Dl_info object{};
  dladdr(address, &object);
  return object;
}

Dl_info this_library() { return object_at(reinterpret_cast<const void*>(&this_library)); }

// Null unless a library of that name is loaded, and exports the symbol.
const void* find_export(const std::string& library, const char* symbol) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return nullptr;
  const void* address = dlsym(handle, symbol);
  dlclose(handle);
  return address;
}

bool is_ours(const void* address) {
  return object_at(address).dli_fbase == this_library().dli_fbase;
}

// A Python module is taken to have every callback.
bool another_mutator_exports(const char* callback) {
  std::vector<std::string> loaded;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* names) {
        static_cast<std::vector<std::string>*>(names)->emplace_back(object->dlpi_name);
        return 0;
      },
      &loaded);
  for (const std::string& library : loaded) {
    const void* address = find_export(library, callback);
    if (address != nullptr && !is_ours(address)) return true;
  }
  return !get_variable("AFL_PYTHON_MODULE").empty();
}

}  // namespace

std::optional<Invocation> current_invocation() {
  Invocation invocation;
  invocation.folder = get_variable("__AFL_OUT_DIR");
  if (invocation.folder.empty()) invocation.folder = get_variable("AFL_CUSTOM_INFO_OUT");
  if (invocation.folder.empty() || !claim(invocation.folder)) return std::nullopt;

  const FuzzArguments& arguments = invocation.arguments = split_fuzz_arguments(own_arguments());
  // AFL++ takes an empty variable as unset, and any other value, even 0, as set.
  bool may_resume = !get_variable("AFL_AUTORESUME").empty();
  invocation.explores_crashes = arguments.flags.find('C') != std::string::npos;
  for (const OptionValue& option : arguments.values) {
    if (option.letter == 'x') invocation.dictionaries.push_back(arguments.value(option));
    if (option.letter == 'i' && arguments.value(option) == "-") may_resume = true;
  }
  if (arguments.target < arguments.afl.size()) {
    invocation.target = find_program(arguments.afl[arguments.target]);
  }

  // A resume that died in its dry run leaves _resume/ behind, even for a fresh start to find.
  invocation.resuming = may_resume && std::filesystem::exists(invocation.folder / "_resume");
  invocation.custom_mutators_only = !get_variable("AFL_CUSTOM_MUTATOR_ONLY").empty();
  invocation.cmplog = arguments.value_of('c');
  invocation.is_meant_to_repeat = arguments.value_of('s') && arguments.value_of('E');
  invocation.has_frameshift = get_variable("AFL_FRAMESHIFT_DISABLE").empty() &&
                              file_contains("/proc/self/exe", "AFL_FRAMESHIFT_DISABLE");
  // afl-fuzz cuts the list at each separator in place, so only its first entry can be read.
  const std::string first = get_variable("AFL_CUSTOM_MUTATOR_LIBRARY");
  invocation.lists_us_first = first.empty() || is_ours(find_export(first, "afl_custom_init"));
  return invocation;
}

bool has_another_mutator() { return another_mutator_exports("afl_custom_init"); }

// The second is the callback's older name, which afl-fuzz still accepts.
bool another_mutator_makes_inputs() {
  return another_mutator_exports("afl_custom_fuzz") ||
         another_mutator_exports("afl_custom_mutator");
}

bool another_mutator_sees_every_input() {
  return std::ranges::any_of(
      std::array{"afl_custom_post_process", "afl_custom_fuzz_send", "afl_custom_post_run"},
      another_mutator_exports);
}

}  // namespace adarare::afl
