#include <algorithm>
#include <cctype>
#include <map>

#include "libadarare/support/display.h"
#include "libadarare/support/installation.h"
#include "tools/results/triage/dossier.h"
#include "tools/results/triage/text.h"

namespace adarare::triage {
namespace {

// More backquotes than `text` has in a row, so that nothing in it can end its quotation.
std::string backquotes_around(std::string_view text, size_t least) {
  std::string marks(least, '`');
  while (text.find(marks) != std::string_view::npos) marks += '`';
  return marks;
}

std::string code_span(std::string_view text) {
  const std::string marks = backquotes_around(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", marks, marks.size() > 1 ? " " : "", text);
}

// `text` ends with a line end.
std::string code_block(std::string_view language, std::string_view text) {
  return fmt::format("{0}{1}\n{2}{0}\n", backquotes_around(text, 3), language, text);
}

// Any POSIX shell writes these bytes, so the input survives being pasted.
std::string printf_command(std::string_view bytes, const std::string& file) {
  std::string format;
  for (const unsigned char byte : bytes) {
    const bool is_plain = byte >= ' ' && byte <= '~' &&
                          std::string_view("%\\'-").find(static_cast<char>(byte)) == bytes.npos;
    format += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03o}", byte);
  }
  return fmt::format("printf '{}' > {}\n", format, shell_word(file));
}

std::string build_advice(const Failure& failure, const exec::Target& program) {
  static const std::map<std::string, std::string> kFlags = {
      {"AddressSanitizer", "address"},
      {"LeakSanitizer", "address"},
      {"MemorySanitizer", "memory"},
      {"ThreadSanitizer", "thread"},
      {"UndefinedBehaviorSanitizer", "undefined"}};
  std::string sanitizers = failure.message.starts_with("UBSan") ? ",undefined" : "";
  if (kFlags.contains(failure.reporter)) sanitizers = "," + kFlags.at(failure.reporter);
  if (program.runtime.has_driver) sanitizers += ",fuzzer";
  return fmt::format("Build {} with `clang -g -O1{}`",
                     code_span(printable(program.program.filename().native())),
                     sanitizers.empty() ? "" : " -fsanitize=" + sanitizers.substr(1));
}

std::string reproduction(const Bug& bug, const std::string& input, const Verdict& verdict) {
  constexpr size_t kLargestPasted = 4096;
  exec::Target program = verdict.build->origin->target;
  program.command.front() = "." / program.program.filename();
  if (!program.folder.empty() && !program.input_file.empty()) {
    program.input_file = program.input_file.lexically_proximate(program.folder);
  }
  program.folder.clear();
  program.variables.erase("LD_LIBRARY_PATH");  // It leads to the libraries that were fuzzed.
  const std::string file = std::filesystem::path(bug.minimized).filename();
  const bool is_pasted = input.size() <= kLargestPasted;
  const std::string commands = (is_pasted ? printf_command(input, file) : "") +
                               program.shell_command(file, verdict.checks, bug.failure.reporter);
  return fmt::format("{}, and run it on {} of {}{}:\n\n{}", build_advice(bug.failure, program),
                     is_pasted ? "this input" : "the attached input", counted(input.size(), "byte"),
                     is_pasted ? "" : ", " + code_span(file), code_block("sh", commands + '\n'));
}

std::string fact_list(const Bug& bug) {
  const Failure& failure = bug.failure;
  std::string text =
      fmt::format("- **Severity:** {}, as {}\n", failure.severity.name(), failure.severity.reason);
  const auto add = [&](const char* label, const std::string& value) {
    text += fmt::format("- **{}:** {}\n", label, value);
  };
  if (!failure.access.kind.empty()) add("Access", access_text(failure.access));
  if (!failure.stack.empty()) add("Place", code_span(place_text(failure.stack[0])));
  if (!failure.freed.empty()) add("Freed by", code_span(place_text(failure.freed[0])));
  if (!failure.allocated.empty()) add("Allocated by", code_span(place_text(failure.allocated[0])));
  std::string harnesses;
  for (const std::string& name : bug.harnesses) harnesses += ", " + code_span(name);
  if (!harnesses.empty()) add("Reached by", harnesses.substr(2));
  if (failure.is_hang()) add("Limit", failure.message);
  return text;
}

}  // namespace

std::string bug_markdown(const Bug& bug, const std::string& input, const Verdict& verdict) {
  const Failure& failure = bug.failure;
  std::string text = "# " + code_span(failure.fault);
  if (!failure.stack.empty()) text += " in " + code_span(failure.stack[0].function);
  text += "\n\n" + fact_list(bug);
  for (const std::string& note : bug.notes) text += fmt::format("\n{}\n", note);
  text += "\n## To reproduce\n\n" + reproduction(bug, input, verdict);
  if (!failure.source.empty()) text += "\n## Source\n\n" + code_block("text", source_text(failure));
  if (!failure.report.empty()) text += "\n## Report\n\n" + code_block("text", failure.report);
  return text + fmt::format("\nFound by fuzzing with AdaRare {}. Bug id: `{}`.\n",
                            product_version(), bug.id);
}

}  // namespace adarare::triage
