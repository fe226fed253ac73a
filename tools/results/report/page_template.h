// The files in page/ and the chart library, joined at build time by embed_page.cmake.
#pragma once

#include <string_view>

namespace adarare::report {

// The report's data goes between the two.
extern const std::string_view kPageHead;
extern const std::string_view kPageTail;

}  // namespace adarare::report
