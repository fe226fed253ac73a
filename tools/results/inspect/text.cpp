#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "libadarare/binary/map_format.h"
#include "libadarare/binary/program_map.h"
#include "libadarare/support/display.h"
#include "tools/results/inspect/inspect.h"

namespace adarare::inspect {
namespace {

// Without --all, the text keeps to a few screens.
constexpr size_t kFunctionsShown = 10;
constexpr size_t kClonesShown = 4;
constexpr size_t kCallersShown = 3;

std::string readable(std::string_view symbol) { return printable(binary::demangle(symbol)); }

std::string position(std::string_view file, uint32_t line) {
  return file.empty() ? "" : fmt::format(" at {}:{}", printable(file), line);
}

std::string_view rationale(std::string_view policy) {
  if (policy == "predictive") {
    return "Calls were cloned by falling priority. A call's priority is higher the more objects "
           "it\nhands to the callee that the callee's other callers do not.";
  }
  if (policy == "top") return "Calls near the roots of the call graph were cloned first.";
  if (policy == "bottom") return "Calls near the leaves of the call graph were cloned first.";
  if (policy == "uniform") return "Clones were spread evenly over the call graph.";
  if (policy == "random") return "Calls were cloned in a random order, set by ADARARE_CS_SEED.";
  return "Calls were cloned in the order that the policy gave them.";
}

std::string_view why_no_clones(std::string_view policy) {
  if (policy == "off") return "Nothing was cloned, because ADARARE_CS_POLICY was off.\n";
  return "Nothing was cloned: no call qualified, or none fitted ADARARE_CS_BUDGET.\n"
         "Link with ADARARE_CS_REPORT=FILE to see each call's priority.\n";
}

// The clones of one function.
struct Family {
  size_t edges = 0;
  std::vector<const binary::Function*> clones;
};

class TextWriter {
 public:
  TextWriter(const binary::ProgramMap& map, bool all) : map_(map), all_(all) {}

  std::string summary(const Findings& findings) const {
    const Totals& totals = findings.totals;
    return fmt::format(
        "{}: {} in a coverage map of {}\n"
        "  policy        {}\n"
        "  originals     {} in {}\n"
        "  clones        {} in {}\n"
        "  entry points  {}\n"
        "  tokens        {}\n"
        "  comparisons   {}\n"
        "  probes        {}\n"
        "  stored in     {}\n",
        printable(findings.program), counted(map_.edges().size(), "edge"),
        counted(map_.map_size(), "byte"), printable(map_.policy()),
        counted(totals.original_edges, "edge"),
        counted(map_.functions().size() - totals.clones, "function"),
        counted(map_.edges().size() - totals.original_edges, "edge"),
        counted(totals.clones, "clone"), counted(totals.entry_edges, "edge"), findings.tokens,
        findings.comparisons, findings.probes, counted(map_.stored_bytes(), "byte"));
  }

  std::string clones() const {
    const std::vector<Family> families = families_by_cost();
    if (families.empty()) return std::string(why_no_clones(map_.policy()));
    std::string text = fmt::format("{}\n", rationale(map_.policy()));
    const size_t count = shown(families.size(), kFunctionsShown);
    for (size_t i = 0; i < count; ++i) text += '\n' + describe_family(families[i]);
    if (count < families.size()) {
      text += fmt::format("\n{} with clones not shown: add --all.\n",
                          counted(families.size() - count, "more function"));
    }
    return text;
  }

  std::string edges() const {
    std::string text;
    for (const binary::Edge& edge : map_.edges()) {
      text += fmt::format("edge {} in {}{}", edge.id, readable(symbol_of(map_.function_of(edge))),
                          position(edge.file, edge.line));
      if (edge.original != edge.id) text += fmt::format(", copy of {}", edge.original);
      if (edge.is_entry) text += ", entry point";
      const std::vector<binary::EdgeId> before = map_.predecessors(edge.id);
      text += before.empty() ? "\n" : fmt::format(", after {}\n", fmt::join(before, " "));
    }
    return text;
  }

 private:
  size_t shown(size_t count, size_t limit) const { return all_ ? count : std::min(count, limit); }

  const binary::CallSite& site_of(const binary::Function& clone) const {
    return map_.sites()[*clone.site];
  }

  std::vector<Family> families_by_cost() const {
    std::map<std::string_view, Family> by_name;
    for (const binary::Function& function : map_.functions()) {
      if (!function.is_clone()) continue;
      by_name[function.name].edges += function.edge_count;
      by_name[function.name].clones.push_back(&function);
    }
    std::vector<Family> families;
    families.reserve(by_name.size());
    for (auto& [name, family] : by_name) families.push_back(std::move(family));
    std::stable_sort(families.begin(), families.end(),
                     [](const Family& a, const Family& b) { return a.edges > b.edges; });
    return families;
  }

  // Clones are numbered in the order in which they were chosen.
  std::string describe_family(const Family& family) const {
    std::string text =
        fmt::format("{}: {}, {}\n", readable(family.clones.front()->name),
                    counted(family.clones.size(), "clone"), counted(family.edges, "edge"));
    const size_t count = shown(family.clones.size(), kClonesShown);
    for (size_t i = 0; i < count; ++i) text += describe_clone(*family.clones[i]);
    if (count < family.clones.size()) {
      text += fmt::format("  and {} more: add --all\n", family.clones.size() - count);
    }
    return text;
  }

  // Reads like a stack trace, from the direct caller outwards.
  std::string describe_clone(const binary::Function& clone) const {
    std::string text = fmt::format("  {}{}, priority {:.3g}\n", binary::kCloneInfix,
                                   clone.clone_number, site_of(clone).priority);
    const std::vector<binary::CallSite> chain = map_.context(clone);
    const size_t count = shown(chain.size(), kCallersShown);
    for (size_t i = 0; i < count; ++i) {
      const binary::CallSite& site = chain[chain.size() - 1 - i];
      text += fmt::format("    {} {}{}\n", i == 0 ? "for" : "via", readable(site.caller),
                          position(site.file, site.line));
    }
    if (count < chain.size()) {
      text += fmt::format("    via {}\n", counted(chain.size() - count, "more call"));
    }
    return text;
  }

  const binary::ProgramMap& map_;
  bool all_;
};

}  // namespace

std::string as_text(const Findings& findings, const Options& options) {
  if (!findings.map) {
    return fmt::format("{} has no program map.\n{}\n", printable(findings.program),
                       findings.absence.advice);
  }
  const TextWriter writer(*findings.map, options.all);
  std::string text = writer.summary(findings) + '\n' + writer.clones();
  if (options.edges) text += '\n' + writer.edges();
  return text;
}

}  // namespace adarare::inspect
