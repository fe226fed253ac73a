#pragma once

#include <string>
#include <string_view>

namespace adarare::binary {

// A C++ symbol as a programmer would write it. Any other name comes back as it is.
std::string demangle(std::string_view symbol);

}  // namespace adarare::binary
