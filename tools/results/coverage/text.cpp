#include <algorithm>
#include <map>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "tools/results/coverage/output.h"

namespace adarare::coverage {
namespace {

constexpr size_t kFilesShown = 20;
constexpr size_t kFunctionsShown = 15;

// Rounded down, so that 100% means all.
std::string share_text(Count count) {
  if (count.total == 0) return "-";
  const uint64_t thousandths = count.covered * 1000 / count.total;
  return fmt::format("{}.{}%", thousandths / 10, thousandths % 10);
}

std::string figures_row(const Figures& figures, std::string_view name) {
  std::string row;
  for (const Count count : {figures.lines, figures.functions, figures.branches}) {
    row += fmt::format("{:>6} {:<16} ", share_text(count),
                       fmt::format("{}/{}", count.covered, count.total));
  }
  return fmt::format("{}{}\n", row, name);
}

std::string figures_heading(std::string_view name) {
  return fmt::format("\n{:<24}{:<24}{:<24}{}\n", "Lines", "Functions", "Branches", name);
}

std::string rest_line(size_t count, size_t shown) {
  if (count <= shown) return "";
  return fmt::format("and {} more, which --json lists\n", grouped_digits(count - shown));
}

std::string left_out_lines(const std::vector<LeftOut>& left_out) {
  std::map<std::string, std::vector<std::string>> files;
  for (const LeftOut& each : left_out) files[each.reason].push_back(each.file);
  std::string text;
  for (const auto& [reason, names] : files) {
    text += fmt::format("Left out ({}): {}{}\n", reason, names[0],
                        names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "");
  }
  return text;
}

std::string unreachable_lines(const Measurement& measurement) {
  const auto& functions = measurement.unreachable;
  if (functions.empty()) return "\nNo function is out of every harness's reach.\n";
  std::string text = fmt::format(
      "\nNo harness can reach {}, with {} ({}). Write the next one for the largest:\n",
      counted(functions.size(), "function"), counted(measurement.unreachable_lines, "line"),
      share_text({measurement.unreachable_lines, measurement.total.lines.total}));
  for (size_t i = 0; i < std::min(functions.size(), kFunctionsShown); ++i) {
    text += fmt::format("{:>12}  {}  {}:{}\n", counted(functions[i].lines, "line"),
                        functions[i].function, functions[i].file, functions[i].line);
  }
  return text + rest_line(functions.size(), kFunctionsShown);
}

}  // namespace

std::string as_text(const Measurement& measurement) {
  std::string text;
  const auto add_total = [&](std::string_view name, Count count) {
    text += fmt::format("{:<10}{:>6}  {} of {}\n", name, share_text(count),
                        grouped_digits(count.covered), grouped_digits(count.total));
  };
  add_total("Lines", measurement.total.lines);
  add_total("Functions", measurement.total.functions);
  add_total("Branches", measurement.total.branches);
  uint64_t inputs = 0;
  for (const HarnessFigures& harness : measurement.harnesses) inputs += harness.inputs;
  text +=
      fmt::format("From {}, over {} of source.\n{}", counted(inputs, "input"),
                  counted(measurement.files.size(), "file"), left_out_lines(measurement.left_out));

  if (measurement.harnesses.size() > 1) {
    text += figures_heading("Each harness alone");
    for (const HarnessFigures& harness : measurement.harnesses) {
      text += figures_row(harness.figures, harness.name);
    }
  }
  text += figures_heading("Files, most uncovered first");
  for (size_t i = 0; i < std::min(measurement.files.size(), kFilesShown); ++i) {
    text += figures_row(measurement.files[i].figures, measurement.files[i].file);
  }
  return text + rest_line(measurement.files.size(), kFilesShown) + unreachable_lines(measurement);
}

}  // namespace adarare::coverage
