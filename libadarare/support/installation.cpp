#include "libadarare/support/installation.h"

#include <dlfcn.h>
#include <link.h>

#include "libadarare/support/error.h"

namespace adarare {
namespace {

// The program or shared library that this code is linked into.
std::filesystem::path own_file() {
  Dl_info symbol{};
  link_map* module = nullptr;
  const bool in_library = dladdr1(reinterpret_cast<void*>(&own_file), &symbol,
                                  reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) != 0 &&
                          module->l_name[0] != '\0';
  return std::filesystem::canonical(in_library ? module->l_name : "/proc/self/exe");
}

}  // namespace

std::string_view product_version() { return ADARARE_VERSION; }

std::filesystem::path installation_root() {
  const std::filesystem::path folder = own_file().parent_path();
  const bool two_deep = folder.filename() == "adarare";
  return two_deep ? folder.parent_path().parent_path() : folder.parent_path();
}

std::filesystem::path own_library(std::string_view name) {
  return installation_root() / "lib/adarare" / name;
}

std::filesystem::path pass_plugin(int llvm_major) {
  auto file = own_library(fmt::format("passes-llvm{}.so", llvm_major));
  if (std::filesystem::exists(file)) return file;
  throw Error(
      "afl-clang-lto uses LLVM {0}, but there is no {1}. Install llvm-{0}-dev (14 or later) and "
      "build AdaRare again.",
      llvm_major, file.string());
}

}  // namespace adarare
