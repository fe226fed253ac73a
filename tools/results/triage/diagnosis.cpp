#include "tools/results/triage/diagnosis.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <utility>

#include "libadarare/support/display.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/text.h"

namespace adarare::triage {
namespace {

constexpr size_t kFramesKept = 8;
constexpr size_t kFramesInReport = 30;
constexpr std::string_view kHarness = "LLVMFuzzerTestOneInput";

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// "LogFatal" and "log_fatal" both give "log" and "fatal".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  unsigned char previous = 0;
  for (const unsigned char letter : name) {
    if (letter == '_' || (std::isupper(letter) && std::islower(previous))) words.emplace_back();
    if (letter != '_') words.back() += static_cast<char>(std::tolower(letter));
    previous = letter;
  }
  return words;
}

// A name such as check_header is that of real work, so some words count only alone.
bool is_named_for_failing(std::string_view name) {
  return is_one_of(to_lower(name), {"check", "ensure", "error", "expect", "require", "verify"}) ||
         std::ranges::any_of(words_of(name), [](const std::string& word) {
           return is_one_of(word, {"abort", "assert", "assertion", "die", "fail", "failed",
                                   "failure", "fatal", "panic", "unreachable"});
         });
}

bool is_named_for_allocating(std::string_view name) {
  return name.ends_with("alloc") || name.ends_with("Alloc") || name.ends_with("strdup") ||
         name == "allocate";
}

// The program ended itself, so the innermost frames may only carry the news.
bool was_deliberate(const Crash& crash) {
  return is_one_of(crash.fault, {"SIGABRT", "ABRT", "SIGILL", "SIGTRAP", "deadly-signal",
                                 "fuzz-target-exited"}) ||
         crash.fault.starts_with("exit-status-");
}

// A sanitizer leaves SIG out of a signal's name.
std::string_view canonical_fault(std::string_view fault) {
  return fault.starts_with("SIG") ? fault.substr(3) : fault;
}

// What a message has in common on every input, harness and machine. Its numbers are likely to come
// from the input, and assert() or err() adds the program's name and the source's folder.
std::string lasting_part(std::string_view message, const std::string& harness, const Stack& stack) {
  const std::string module = stack.empty() ? "" : stack.back().module;
  for (const std::filesystem::path program : {harness, module}) {
    const std::string prefix = program.filename().string() + ": ";
    if (message.starts_with(prefix)) message.remove_prefix(prefix.size());
  }
  // A folder's name may have spaces in it.
  if (message.starts_with('/')) {
    message.remove_prefix(message.substr(0, message.find(':')).rfind('/') + 1);
  }
  std::string text;
  for (const char letter : message) {
    if (letter == '/') {
      text.erase(text.rfind(' ') + 1);
    } else if (letter < '0' || letter > '9') {
      text += letter;
    }
  }
  return text;
}

Stack shown_frames(Stack stack, size_t count) {
  stack.resize(std::min(count, stack.size()));
  for (Frame& frame : stack) {
    frame.function = printable(frame.function);
    frame.file = printable(frame.file);
  }
  return stack;
}

std::string frame_line(size_t number, const Frame& frame) {
  std::string place = fmt::format("({})", std::filesystem::path(frame.module).filename().string());
  if (!frame.file.empty()) place = frame.file;
  if (frame.line != 0) place += fmt::format(":{}", frame.line);
  return printable(fmt::format("    #{} {} {}", number, frame.function, place)) + '\n';
}

std::string stack_text(Stack stack) {
  // Beyond the entry are only the C library and a fuzzer's driver.
  const auto entry = std::ranges::find_if(stack, [](const Frame& frame) {
    return is_one_of(frame.function, {kHarness, "main"});
  });
  if (entry != stack.end()) stack.erase(entry + 1, stack.end());
  std::string text;
  for (size_t i = 0; i < std::min(stack.size(), kFramesInReport); ++i) {
    text += frame_line(i, stack[i]);
  }
  return stack.size() > kFramesInReport ? text + "    ...\n" : text;
}

}  // namespace

std::string Failure::title() const {
  return fmt::format("{} in {}", fault, stack.empty() ? "an unknown place" : place_text(stack[0]));
}

std::string id_from(std::string_view description) {
  return fmt::format("{:012x}", hash_bytes(description) >> 16);
}

Failure Diagnoser::diagnose(const Crash& crash) {
  const std::scoped_lock lock(mutex_);
  const auto own = [&](const RawStack& raw) { return own_frames(symbolizer_.frames_of(raw)); };
  Stack stack = own(crash.stack);
  if (crash.fault == kStackOverflow) {
    // A recursion within a library pushes all of the target's own frames out of the report.
    Stack cycle = recursion_cycle(stack.empty() ? symbolizer_.frames_of(crash.stack) : stack);
    if (!cycle.empty()) stack = std::move(cycle);
  }
  if (crash.line != 0 && !stack.empty() && stack[0].line == 0) stack[0].line = crash.line;
  if (!crash.samples.empty()) {
    // The first is of the main thread, which may only be waiting for the one that is busy.
    std::vector<Stack> samples;
    for (size_t i = crash.samples.size() > 1 ? 1 : 0; i < crash.samples.size(); ++i) {
      if (Stack sample = own(crash.samples[i]); !sample.empty())
        samples.push_back(std::move(sample));
    }
    stack = samples.empty() ? own(crash.samples[0]) : common_frames(samples);
  }

  const size_t reporting = count_reporting_frames(crash, stack);
  const Stack from_place(stack.begin() + static_cast<ptrdiff_t>(reporting), stack.end());
  return {
      .id = identify(crash, stack, reporting),
      .fault = printable(crash.fault),
      .reporter = crash.reporter,
      .message = printable(crash.message),
      .access = crash.access,
      .stack = shown_frames(from_place, std::max(frames_, kFramesKept)),
      .allocated = shown_frames(own(crash.allocated), kFramesKept),
      .freed = shown_frames(own(crash.freed), kFramesKept),
      .report = crash.samples.empty() ? report_with_symbols(crash) : stack_text(stack),
      .source = stack.empty() ? std::vector<SourceLine>() : sources_.lines_around(from_place[0]),
      .severity = severity_of(crash)};
}

size_t Diagnoser::count_reporting_frames(const Crash& crash, const Stack& stack) {
  const bool is_allocation = is_one_of(crash.fault, {kMemoryLeak, kOutOfMemory});
  const bool is_release = is_one_of(crash.fault, {"double-free", "bad-free"});
  size_t count = 0;
  for (std::string callee; count + 1 < stack.size(); ++count) {
    const std::string name = bare_name(stack[count].function);
    const bool only_reports =
        (is_allocation && is_named_for_allocating(name)) ||
        (is_release && name.ends_with("free")) ||
        (was_deliberate(crash) && (is_named_for_failing(name) ||
                                   sources_.only_gives_up(stack[count], callee, stack[count + 1])));
    if (!only_reports || name == kHarness || name == "main") break;
    callee = name;
  }
  return count;
}

// The reporting frames count too, so that taking real code for a helper never merges two bugs.
std::string Diagnoser::identify(const Crash& crash, const Stack& stack, size_t reporting) {
  std::string description(canonical_fault(crash.fault));
  for (size_t i = 0; i < std::min(stack.size(), reporting + frames_); ++i) {
    const Frame& frame = stack[i];
    description += fmt::format("\n{}\n{}\n", bare_name(frame.function),
                               std::filesystem::path(frame.file).filename().string());
    // A sample may fall on any line of a loop.
    if (crash.samples.empty() || i > reporting) description += sources_.anchor(frame);
  }
  // The optimiser merges calls that end the program, and then no line tells them apart.
  const bool lost_line = !stack.empty() && !stack[reporting].file.empty() &&
                         stack[reporting].line == 0 && was_deliberate(crash);
  if (lost_line || crash.message.starts_with("UBSan"))
    description += lasting_part(crash.message, home_.harness, stack);
  return id_from(description + owner_of(stack, reporting));
}

// Harnesses have the same function, often in files of the same name. So a place in a harness's own
// file is told by that file's folder in the repository too, and an unknown place by the harness.
std::string Diagnoser::owner_of(const Stack& stack, size_t place) const {
  if (home_.harness.empty()) return "";
  if (stack.empty()) return '\n' + home_.harness;
  const auto is_entry = [](const Frame& frame) {
    return is_one_of(bare_name(frame.function), {kHarness, "LLVMFuzzerInitialize", "main"});
  };
  const std::string& file = stack[place].file;
  if (file.empty()) return is_entry(stack[place]) ? '\n' + home_.harness : "";
  const auto is_entry_here = [&](const Frame& frame) {
    return frame.file == file && is_entry(frame);
  };
  if (std::ranges::none_of(stack, is_entry_here)) return "";

  const std::filesystem::path folder = std::filesystem::path(file).parent_path();
  for (const std::filesystem::path& root :
       {repository_around(folder), home_.start, std::filesystem::current_path()}) {
    if (const auto below = path_below(root, folder)) return *below == "." ? "" : '\n' + *below;
  }
  return '\n' + folder.filename().string();
}

void Diagnoser::rest() {
  const std::scoped_lock lock(mutex_);
  symbolizer_.rest();
}

std::string Diagnoser::report_with_symbols(const Crash& crash) {
  std::string text;
  if (crash.reporter.empty()) {
    text = crash.message.empty() ? "" : printable(crash.message) + '\n';
    text += printable(crash.fault);
    if (crash.address) text += fmt::format(" on a {} at {:#x}", crash.access.kind, *crash.address);
    text += '\n';
  }
  RawStack stack;
  for (const std::string& line : crash.report) {
    const std::optional<CodeAddress> address = address_in(line);
    if (is_frame_line(line)) {
      if (address) stack.push_back(*address);
      continue;
    }
    text += stack_text(symbolizer_.frames_of(std::exchange(stack, {})));
    // What follows the summary's fault is an address in a file that may be temporary.
    const bool is_summary = address && line.starts_with("SUMMARY: ");
    text += printable(is_summary ? line.substr(0, line.find(" (")) : line) + '\n';
  }
  text += stack_text(symbolizer_.frames_of(stack));
  return std::string(trim(text)) + '\n';
}

}  // namespace adarare::triage
