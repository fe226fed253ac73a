// AFL++ as it is seen from outside, which the tools need as well as the library. This header and
// compiler.h find the user's programs and ask them what they are. command_line.h and input_file.h
// read afl-fuzz's arguments, and output_folder.h its files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace adarare::afl {

// Looks for one of AFL++'s programs in AFL_PATH, then on PATH, and passes over AdaRare's wrappers
// of the same name. The path is absolute. Throws Error if there is none.
std::filesystem::path find_afl_program(std::string_view name);

// What one of AFL++'s programs prints when given only this option. It is asked without the user's
// AFL_* settings, since it would sleep for two seconds over one that it dislikes.
std::string ask_afl_program(const std::filesystem::path& program, const std::string& option);

// Whether it was built with afl-patches/.
bool is_patched(const std::filesystem::path& afl_fuzz);

// 404 for 4.04c, from a banner such as "afl-cc++4.04c" that starts with the program's name.
std::optional<int> version_in_banner(const std::string& text, const std::string& program);

// Runs afl-fuzz to ask. Empty if its answer names no version.
std::optional<int> afl_version(const std::filesystem::path& afl_fuzz);

}  // namespace adarare::afl
