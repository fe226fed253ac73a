#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "libadarare/support/display.h"
#include "tools/results/status/status.h"

namespace adarare::status {
namespace {

constexpr const char* kUnknown = "-";

struct Column {
  const char* heading;
  bool is_number;
  std::optional<std::string> (*cell)(const InstanceStatus& row);
};

using Cell = std::optional<std::string>;

template <typename Number>
Cell count_cell(const std::optional<Number>& count) {
  return count ? Cell(grouped_digits(std::llround(*count))) : std::nullopt;
}

// A column that no row can fill is left out.
const std::array<Column, 16> kColumns = {{
    {"instance", false, [](auto& row) -> Cell { return row.name; }},
    {"state", false, [](auto& row) { return row.state ? Cell(state_name(*row.state)) : Cell(); }},
    {"ending", false, [](auto& row) { return row.ending; }},
    {"host", false, [](auto& row) { return row.host; }},
    {"turns", true, [](auto& row) { return count_cell(row.turns); }},
    {"time", true, [](auto& row) -> Cell { return duration_text(row.figures.run_time_sec); }},
    {"execs", true, [](auto& row) { return count_cell(row.figures.execs); }},
    {"execs/s", true, [](auto& row) { return count_cell(row.figures.execs_per_sec); }},
    {"new edges", true, [](auto& row) { return count_cell(row.new_edges); }},
    {"edges", true, [](auto& row) { return count_cell(row.figures.edges); }},
    {"corpus", true, [](auto& row) { return count_cell(row.figures.corpus); }},
    {"crashes", true, [](auto& row) -> Cell { return grouped_digits(row.figures.crashes); }},
    {"hangs", true, [](auto& row) -> Cell { return grouped_digits(row.figures.hangs); }},
    {"stable", true,
     [](auto& row) {
       return row.stability ? Cell(fmt::format("{:.1f}%", 100 * *row.stability)) : Cell();
     }},
    {"since find", true,
     [](auto& row) {
       const std::optional<double>& since = row.figures.since_find_sec;
       return since ? Cell(duration_text(*since)) : Cell();
     }},
    {"arm", false, [](auto& row) { return row.arm; }},
}};

size_t character_count(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string table_of(const std::vector<InstanceStatus>& rows, const char* first_heading) {
  std::vector<std::string> lines(rows.size() + 1);
  for (const Column& column : kColumns) {
    const auto is_filled = [&](const InstanceStatus& row) { return column.cell(row).has_value(); };
    if (std::none_of(rows.begin(), rows.end(), is_filled)) continue;
    std::vector<std::string> cells = {&column == kColumns.data() ? first_heading : column.heading};
    for (const InstanceStatus& row : rows) cells.push_back(column.cell(row).value_or(kUnknown));
    size_t width = 0;
    for (const std::string& cell : cells) width = std::max(width, character_count(cell));
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string padding(width - character_count(cells[i]), ' ');
      lines[i] += (column.is_number ? padding + cells[i] : cells[i] + padding) + "  ";
    }
  }
  std::string table;
  for (const std::string& line : lines) {
    table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return table;
}

InstanceStatus total_row(const Status& status) {
  InstanceStatus total{.name = "total", .figures = status.total};
  for (const InstanceStatus& instance : status.instances) {
    if (instance.turns) total.turns = total.turns.value_or(0) + *instance.turns;
    if (instance.new_edges) total.new_edges = total.new_edges.value_or(0) + *instance.new_edges;
  }
  return total;
}

std::optional<std::string> batches_state(const InstanceStatus& instance) {
  if (!instance.batches || instance.batches == "on") return instance.batches;
  return fmt::format("off ({})", *instance.batches);
}

std::optional<std::string> sanitizers_state(const InstanceStatus& instance) {
  if (!instance.sanitizers || instance.sanitizers->empty()) return instance.sanitizer_warning;
  return fmt::format("{}{}", fmt::join(*instance.sanitizers, ", "),
                     instance.sanitizer_warning ? ", but " + *instance.sanitizer_warning : "");
}

// One line for each state, which names its instances unless all are in it.
std::string state_lines(std::string_view label, const std::vector<InstanceStatus>& instances,
                        std::optional<std::string> (*state_of)(const InstanceStatus&)) {
  std::map<std::string, std::string> names_in_state;
  for (const InstanceStatus& instance : instances) {
    const std::optional<std::string> state = state_of(instance);
    if (!state) continue;
    std::string& names = names_in_state[*state];
    names += (names.empty() ? " in " : ", ") + instance.name;
  }
  const auto is_like_first = [&](const InstanceStatus& instance) {
    return state_of(instance) == state_of(instances.front());
  };
  const bool all_alike = std::all_of(instances.begin(), instances.end(), is_like_first);
  std::string text;
  for (const auto& [state, names] : names_in_state)
    text += fmt::format("{}{}: {}\n", label, all_alike ? "" : names, state);
  return text;
}

std::string states_text(const std::vector<InstanceStatus>& instances) {
  const std::string lines = state_lines("Batches", instances, batches_state) +
                            state_lines("Sanitizers", instances, sanitizers_state);
  return lines.empty() ? lines : "\n" + lines;
}

// Fifty instances with one fault get its cure once.
std::string warnings_text(std::vector<Warning> warnings) {
  std::stable_sort(warnings.begin(), warnings.end(), [](const Warning& left, const Warning& right) {
    return left.kind < right.kind;
  });
  std::string text;
  for (size_t i = 0; i < warnings.size(); ++i) {
    const Warning& warning = warnings[i];
    if (i == 0 || warnings[i - 1].cure != warning.cure) text += '\n';
    text += fmt::format("[{}] {}{}\n", warning.kind,
                        warning.instance ? *warning.instance + ": " : "", warning.message);
    if (i + 1 == warnings.size() || warnings[i + 1].cure != warning.cure) {
      text += fmt::format("  {}\n", warning.cure);
    }
  }
  return text;
}

std::string bugs_text(const Status& status) {
  const uint64_t saved = status.total.crashes + status.total.hangs;
  const std::string cure = fmt::format("`adarare triage {}`", shell_word(status.folder));
  if (!status.bugs) return saved == 0 ? "" : fmt::format("\nBugs: run {} to count them\n", cure);
  const auto [open, closed, triaged] = *status.bugs;
  return fmt::format("\nBugs: {} open, {} closed{}\n", open, closed,
                     saved > triaged ? "; run " + cure + " again for the inputs saved since" : "");
}

std::string share_text(const Status& status) {
  std::map<campaign::State, size_t> in_state;
  for (const InstanceStatus& node : status.instances) ++in_state[node.state.value()];
  std::string states;
  for (const auto& [state, count] : in_state) {
    states += fmt::format(", {} {}", grouped_digits(count), state_name(state));
  }
  std::vector<InstanceStatus> rows = status.instances;
  rows.push_back(total_row(status));
  return fmt::format("{}: share folder, {}{}\n\n{}{}{}{}", status.folder,
                     counted(status.instances.size(), "node"), states,
                     status.harnesses.empty() ? "" : table_of(status.harnesses, "harness") + '\n',
                     table_of(rows, "node"), bugs_text(status), warnings_text(status.warnings));
}

}  // namespace

std::string as_text(const Status& status) {
  if (status.is_share) return share_text(status);
  const bool is_afl = status.kind == campaign::Kind::kAfl;
  const bool is_project = status.kind == campaign::Kind::kProject;
  const size_t count = status.instances.size();
  std::vector<InstanceStatus> rows = status.instances;
  if (!is_afl || count > 1) rows.push_back(total_row(status));
  const char* noun = is_project ? "harness" : "instance";
  return fmt::format("{}: {}, {}, {}\n\n{}{}{}{}", status.folder,
                     is_afl ? "afl-fuzz" : kind_name(status.kind),
                     counted(count, noun, is_project ? "es" : "s"), state_name(status.state),
                     table_of(rows, noun), states_text(status.instances),
                     is_project ? bugs_text(status) : "", warnings_text(status.warnings));
}

}  // namespace adarare::status
