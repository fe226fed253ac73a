// Coverage by function and line. These count each edge once, however many clones have a copy of it.

#include <algorithm>
#include <map>

#include "libadarare/binary/program_map.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "tools/results/campaign/target.h"
#include "tools/results/coverage/output.h"
#include "tools/results/report/covered_edges.h"
#include "tools/results/report/frontier.h"

namespace adarare::report {
namespace {

constexpr size_t kMostBlockers = 50;
constexpr size_t kFunctionsPerBlocker = 4;

struct Tally {
  uint64_t edges = 0;
  uint64_t covered = 0;

  void add(bool is_covered) {
    ++edges;
    covered += is_covered ? 1 : 0;
  }
};

std::string readable(std::string_view symbol) { return printable(binary::demangle(symbol)); }

template <typename Key>
void sort_descending(Json& rows, Key key) {
  std::stable_sort(rows.begin(), rows.end(),
                   [&](const Json& left, const Json& right) { return key(left) > key(right); });
}

class CodeCoverage {
 public:
  explicit CodeCoverage(const CoveredEdges& edges)
      : map_(edges.map), covered_(edges.covered), covered_copies_(map_.map_size()) {
    for (const binary::Edge& edge : map_.edges()) {
      covered_copies_[edge.original] += covered_[edge.id] ? 1 : 0;
    }
  }

  void add_functions_and_files(Json& code) const {
    std::map<uint32_t, std::pair<const binary::Edge*, Tally>> functions;
    std::map<std::string_view, std::map<uint32_t, Tally>> files;
    Tally total;
    for (const binary::Edge& edge : map_.edges()) {
      if (edge.original != edge.id) continue;
      const bool is_covered = covered_copies_[edge.id] > 0;
      total.add(is_covered);
      auto& [first, tally] = functions[edge.function];
      if (first == nullptr || first->line == 0) first = &edge;
      tally.add(is_covered);
      if (edge.line != 0) files[edge.file][edge.line].add(is_covered);
    }
    code["edges"] = total.edges;
    code["covered"] = total.covered;

    std::vector<std::pair<const binary::Edge*, Tally>> ranked;
    ranked.reserve(functions.size());
    for (const auto& [index, function] : functions) ranked.push_back(function);
    std::stable_sort(ranked.begin(), ranked.end(), [](const auto& left, const auto& right) {
      return left.second.edges - left.second.covered > right.second.edges - right.second.covered;
    });
    code["functions"] = Json::array();
    for (const auto& [first, tally] : ranked) {
      Json function = place_of(*first);
      function.update({{"edges", tally.edges}, {"covered", tally.covered}});
      code["functions"].push_back(std::move(function));
    }
    code["functions_total"] = ranked.size();
    code["functions_entered"] = std::count_if(
        ranked.begin(), ranked.end(), [](const auto& each) { return each.second.covered > 0; });

    code["files"] = Json::array();
    for (const auto& [name, lines] : files) code["files"].push_back(file_json(name, lines));
    sort_descending(code["files"], [](const Json& file) { return file["covered"].get<size_t>(); });
  }

  Json clones() const {
    std::vector<Tally> tallies(map_.functions().size());
    std::vector<uint64_t> only_here(tallies.size());
    Tally ids;
    Tally originals;
    for (const binary::Edge& edge : map_.edges()) {
      ids.add(covered_[edge.id]);
      if (edge.original == edge.id) originals.add(covered_copies_[edge.id] > 0);
      tallies[edge.function].add(covered_[edge.id]);
      only_here[edge.function] += covered_[edge.id] && covered_copies_[edge.original] == 1 ? 1 : 0;
    }
    Json list = Json::array();
    size_t count = 0;
    for (size_t index = 0; index < tallies.size(); ++index) {
      const binary::Function& function = map_.functions()[index];
      count += function.is_clone() ? 1 : 0;
      if (!function.is_clone() || tallies[index].covered == 0) continue;
      const binary::CallSite& site = map_.sites()[*function.site];
      list.push_back({{"function", readable(function.name)},
                      {"caller", readable(site.caller)},
                      {"file", printable(site.file)},
                      {"line", site.line},
                      {"edges", tallies[index].edges},
                      {"covered", tallies[index].covered},
                      {"only_here", only_here[index]}});
    }
    sort_descending(list, [](const Json& clone) { return clone["covered"].get<uint64_t>(); });
    return {{"policy", printable(map_.policy())},
            {"count", count},
            {"entered", list.size()},
            {"ids", ids.edges},
            {"covered_ids", ids.covered},
            {"edges", originals.edges},
            {"covered", originals.covered},
            {"list", std::move(list)}};
  }

  Json blockers() const {
    Json list = Json::array();
    for (const Blocker& blocker : find_blockers(map_, covered_, kMostBlockers)) {
      Json names = Json::array();
      for (const uint32_t function : blocker.functions) {
        if (names.size() == kFunctionsPerBlocker) break;
        names.push_back(readable(map_.functions()[function].name));
      }
      list.push_back({{"kind", blocker.is_call ? "call" : "branch"},
                      {"reached", place_of(*blocker.reached)},
                      {"missed", place_of(*blocker.missed)},
                      {"edges", blocker.edges},
                      {"copies", blocker.copies},
                      {"function_count", blocker.functions.size()},
                      {"functions", std::move(names)}});
    }
    return list;
  }

 private:
  Json place_of(const binary::Edge& edge) const {
    return {{"function", readable(map_.function_of(edge).name)},
            {"file", printable(edge.file)},
            {"line", edge.line}};
  }

  static Json file_json(std::string_view name, const std::map<uint32_t, Tally>& lines) {
    Tally total;
    Tally reached;
    Json list = Json::array();
    for (const auto& [line, tally] : lines) {
      total.edges += tally.edges;
      total.covered += tally.covered;
      reached.add(tally.covered > 0);
      list.push_back({line, tally.edges, tally.covered});
    }
    return {{"file", printable(name)},          {"edges", total.edges},
            {"covered", total.covered},         {"line_count", reached.edges},
            {"lines_reached", reached.covered}, {"lines", std::move(list)}};
  }

  const binary::ProgramMap& map_;
  const EdgeSet& covered_;
  std::vector<uint32_t> covered_copies_;  // By the id of an original.
};

bool has_other_context_build(const campaign::Campaign& campaign,
                             const std::filesystem::path& program) {
  if (campaign.kind != campaign::Kind::kEnsemble) return false;
  const std::optional<campaign::RecordedTarget> target = campaign::recorded_target(campaign);
  return target && target->location != program;
}

// Edges and blockers belong to one program, so a project as a whole has none.
std::optional<CoveredEdges> refer_to_harnesses(const campaign::Campaign& project,
                                               const Options& options, Json& notices) {
  if (project.harnesses.empty()) return std::nullopt;
  const std::string command =
      "adarare report " + shell_word(project.harnesses.front().folder.native());
  if (options.replay || !options.target.empty()) {
    throw Error("only the report of one harness can run a program, as in `{} --replay`.", command);
  }
  notices.push_back(notice("Each harness has a report of its own, with what blocks it:", command));
  return std::nullopt;
}

}  // namespace

Json source_coverage_json(const campaign::Campaign& campaign, const Options& options,
                          Json& notices) {
  constexpr size_t kMostRows = 300;
  std::optional<coverage::Measurement> stored;
  try {
    stored = coverage::read_stored(campaign);
  } catch (const Error& problem) {
    notices.push_back(notice(problem.what()));
  }
  if (!stored) return nullptr;
  const Json counts = {{"files_total", stored->files.size()},
                       {"unreachable_total", stored->unreachable.size()},
                       {"left_out_total", stored->left_out.size()},
                       {"outdated", is_outdated(*stored, campaign)}};
  if (!options.json) {
    stored->files.resize(std::min(stored->files.size(), kMostRows));
    stored->unreachable.resize(std::min(stored->unreachable.size(), kMostRows));
    stored->left_out.clear();
  }
  Json json = as_json(*stored);
  json.update(counts);
  return json;
}

Json code_json(const campaign::Campaign& campaign, const status::Status& status,
               const Options& options) {
  Json notices = Json::array();
  const std::optional<CoveredEdges> edges =
      campaign.kind == campaign::Kind::kProject
          ? refer_to_harnesses(campaign, options, notices)
          : find_covered_edges(campaign, status, options, notices);
  Json source_coverage = source_coverage_json(campaign, options, notices);
  Json code = {{"source", edges ? Json(edges->source) : Json()},
               {"notices", std::move(notices)},
               {"source_coverage", std::move(source_coverage)},
               {"coverage_command", "adarare coverage " + shell_word(campaign.folder.native())}};
  if (!edges) return code;
  code["program"] = printable(edges->program.native());
  const CodeCoverage coverage(*edges);
  coverage.add_functions_and_files(code);
  Json clone_notices = Json::array();
  if (edges->source == "recorded" && has_other_context_build(campaign, edges->program)) {
    const auto clones = find_covered_clones(campaign, status, clone_notices);
    code["clones"] = clones ? CodeCoverage(*clones).clones() : Json();
  } else {
    code["clones"] = coverage.clones();
  }
  code["clone_notices"] = std::move(clone_notices);
  code["blockers"] = coverage.blockers();
  if (options.with_source && !options.json) add_source_text(edges->program, options, code);
  return code;
}

}  // namespace adarare::report
