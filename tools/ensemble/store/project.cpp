#include "tools/ensemble/store/project.h"

#include <algorithm>

#include "libadarare/support/csv.h"
#include "libadarare/support/json.h"
#include "libadarare/support/text.h"
#include "tools/ensemble/store/folder.h"

namespace adarare::store {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ProjectHarness, name, in_last_run, problem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ProjectManifest, format, version, command,
                                                directory, scheduler, workers, seed,
                                                created_unix_ms, harnesses, ending)

bool is_project(const std::filesystem::path& out) { return is_plain_file(out / kProjectFile); }

ProjectManifest read_project(const std::filesystem::path& out) {
  constexpr size_t kLargest = 16 << 20;
  const std::filesystem::path path = out / kProjectFile;
  try {
    const auto json = nlohmann::json::parse(decode_text(read_file(path, kLargest)));
    if (json.at("format").get<int>() > kProjectFormat) {
      throw Error("{} is from a newer AdaRare. Use that release.", out.string());
    }
    return json.get<ProjectManifest>();
  } catch (const nlohmann::json::exception& error) {
    throw Error("{} is damaged: {}. Restore it, or move {} into a new project's folder.",
                path.string(), error.what(), harness_folder(out, "").string());
  }
}

void write_project(const std::filesystem::path& out, const ProjectManifest& manifest) {
  replace_file(out / kProjectFile, json_text(nlohmann::json(manifest)), Survives::kPowerCut);
}

std::vector<ProjectTurn> read_project_turns(const std::filesystem::path& out, size_t harnesses) {
  CsvReader table(out / kProjectTurnsFile);
  std::vector<ProjectTurn> turns;
  while (table.next()) {
    ProjectTurn& turn = turns.emplace_back();
    const auto read = [&](std::string_view name, auto& value) {
      table.read(table.column(name), value);
    };
    read("harness", turn.harness);
    read("worker", turn.worker);
    read("reason", turn.reason);
    read("start_ms", turn.start_ms);
    read("end_ms", turn.end_ms);
    read("new_edges", turn.new_edges);
    read("finds", turn.finds);
    read("crashes", turn.crashes);
    read("executions", turn.executions);
    // A kill can leave the last cell empty.
    if (!table.may_be_cut() || !table.cell(table.column("edges")).empty())
      read("edges", turn.edges);
    if (turn.harness >= harnesses) table.reject(table.column("harness"));
  }
  return turns;
}

std::string project_turns_row(const ProjectTurn& turn) {
  return fmt::format("{},{},{},{},{},{},{},{},{},{}", turn.harness, turn.worker, turn.reason,
                     turn.start_ms, turn.end_ms, turn.new_edges, turn.finds, turn.crashes,
                     turn.executions, turn.edges);
}

std::vector<std::string> started_harnesses(const std::filesystem::path& out) {
  const std::filesystem::path top = harness_folder(out, "");
  std::vector<std::string> names;
  if (!is_directory(top)) return names;
  for (std::filesystem::recursive_directory_iterator entry(top), end; entry != end; ++entry) {
    if (!is_ensemble(entry->path())) continue;
    entry.disable_recursion_pending();
    names.push_back(entry->path().lexically_relative(top));
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace adarare::store
