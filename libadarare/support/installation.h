// Where AdaRare's own files are. Everything is found relative to the running program or library,
// so a build tree and an installation both work wherever they are moved.
#pragma once

#include <filesystem>
#include <string_view>

namespace adarare {

std::string_view product_version();

// The folder that holds bin/, lib/adarare/, libexec/adarare/ and share/adarare/.
std::filesystem::path installation_root();

// A file in lib/adarare/, which may be missing.
std::filesystem::path own_library(std::string_view name);

// The passes for that major version of LLVM. Throws Error if they were not built.
std::filesystem::path pass_plugin(int llvm_major);

}  // namespace adarare
