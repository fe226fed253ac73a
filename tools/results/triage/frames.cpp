#include "tools/results/triage/frames.h"

#include <fmt/core.h>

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

std::string place_text(const Frame& frame) {
  if (frame.file.empty()) return frame.function;
  if (frame.line == 0) return fmt::format("{} in {}", frame.function, frame.file);
  return fmt::format("{} at {}:{}", frame.function, frame.file, frame.line);
}

std::string without_clone_suffix(std::string_view function) {
  const bool is_demangled = function.find('(') != std::string_view::npos;
  const size_t suffix = is_demangled ? std::min(function.find(" (."), function.find(" [clone ."))
                                     : function.find('.', 1);
  return std::string(function.substr(0, suffix));
}

std::string bare_name(std::string_view function) {
  std::string name;
  bool is_complete = false;
  int depth = 0;
  for (const char letter : function) {
    if (letter == '<' || letter == '(' || letter == '[') ++depth;
    if (letter == '>' || letter == ')' || letter == ']') --depth;
    if (letter == ')' && depth == 0) is_complete = !name.empty();
    if (depth > 0 || letter == '>' || letter == ')' || letter == ']') continue;
    if (letter == ':' || (letter == ' ' && !is_complete)) {
      name.clear();
      is_complete = false;
    } else if (!is_complete) {
      name += letter;
    }
    if (name == "operator") break;  // Its brackets need not match.
  }
  return name;
}

Stack own_frames(const Stack& stack) {
  Stack own;
  std::remove_copy_if(stack.begin(), stack.end(), std::back_inserter(own), is_foreign);
  // A sanitizer's malloc or strcpy is told from the target's code only by having no source.
  const auto lacks_source = [](const Frame& frame) { return frame.file.empty(); };
  if (!std::all_of(own.begin(), own.end(), lacks_source)) std::erase_if(own, lacks_source);
  return own;
}

Stack recursion_cycle(const Stack& stack) {
  constexpr int kLeastRepeats = 3;
  std::map<Frame, int> repeats;
  for (const Frame& frame : stack) ++repeats[frame];
  Stack cycle;
  for (const auto& [frame, count] : repeats) {
    if (count >= kLeastRepeats) cycle.push_back(frame);
  }
  return cycle;
}

Stack common_frames(const std::vector<Stack>& samples) {
  if (samples.empty()) return {};
  const Stack& last = samples.back();
  const auto is_in_all = [&](const Frame& frame) {
    return std::ranges::all_of(samples, [&](const Stack& sample) {
      return std::ranges::find(sample, frame.function, &Frame::function) != sample.end();
    });
  };
  const auto first = std::ranges::find_if(last, is_in_all);
  return {first == last.end() ? last.begin() : first, last.end()};
}

}  // namespace adarare::triage
