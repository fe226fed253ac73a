#include "libadarare/binary/symbol_names.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace adarare::binary {

std::string demangle(std::string_view symbol) {
  std::string name(symbol);
  // The demangler also reads bare types, and would turn a C function named f into "float".
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return readable ? readable.get() : name;
}

}  // namespace adarare::binary
