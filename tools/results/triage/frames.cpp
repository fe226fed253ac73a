#include "tools/results/triage/frames.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <iterator>
#include <map>

namespace adarare::triage {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool is_foreign(const Frame& frame) {
  constexpr std::array kForeignSources = {"/compiler-rt/", "/libsanitizer/", "/include/c++/",
                                          "-linux-gnu/bits/", "aflpp_driver.c"};
  const bool foreign_source =
      std::any_of(kForeignSources.begin(), kForeignSources.end(),
                  [&](const char* part) { return frame.file.find(part) != std::string::npos; });
  return foreign_source || frame.module.find("/lib/adarare/") != std::string::npos ||
         starts_with_any(frame.module, {"/lib/", "/lib64/", "/usr/lib"}) ||
         starts_with_any(frame.function,
                         {"__asan", "__msan", "__lsan", "__tsan", "__ubsan", "__sanitizer",
                          "__interceptor", "___interceptor", "__afl", "fuzzer::"});
}

}  // namespace

std::string without_clone_suffix(std::string_view function) {
  const bool is_demangled = function.find('(') != std::string_view::npos;
  const size_t suffix = is_demangled ? std::min(function.find(" (."), function.find(" [clone ."))
                                     : function.find('.', 1);
  return std::string(function.substr(0, suffix));
}

std::vector<Frame> own_frames(const std::vector<Frame>& stack) {
  std::vector<Frame> own;
  std::remove_copy_if(stack.begin(), stack.end(), std::back_inserter(own), is_foreign);
  // A sanitizer's malloc or strcpy is told from the target's code only by having no source.
  const auto lacks_source = [](const Frame& frame) { return frame.file.empty(); };
  if (!std::all_of(own.begin(), own.end(), lacks_source)) std::erase_if(own, lacks_source);
  return own;
}

std::vector<Frame> recursion_cycle(const std::vector<Frame>& stack) {
  constexpr int kLeastRepeats = 3;
  std::map<Frame, int> repeats;
  for (const Frame& frame : stack) ++repeats[frame];
  std::vector<Frame> cycle;
  for (const auto& [frame, count] : repeats) {
    if (count >= kLeastRepeats) cycle.push_back(frame);
  }
  return cycle.empty() ? stack : cycle;
}

}  // namespace adarare::triage
