#include "tools/results/inspect/inspect.h"

#include "libadarare/binary/comparison_sites.h"
#include "libadarare/binary/elf_section.h"
#include "libadarare/binary/map_format.h"
#include "libadarare/binary/target_tokens.h"
#include "libadarare/binary/token_format.h"
#include "libadarare/support/error.h"

namespace adarare::inspect {
namespace {

Absence explain_absence(const std::filesystem::path& program) {
  if (binary::read_elf_section(program, binary::kTokenSection)) {
    return {"computed_ids",
            "It was linked with adarare-clang-lto, but AFL++ computes its edge ids at run time.\n"
            "Link it again without AFL_LLVM_CALLER, AFL_LLVM_CTX and AFL_LLVM_IJON."};
  }
  const std::optional<std::string> constants = binary::read_elf_section(program, ".rodata");
  if (constants && constants->find("__AFL_SHM_ID") != std::string::npos) {
    return {"afl_only",
            "It holds AFL++'s run time, so `adarare fuzz` can run it as it is.\n"
            "Build it with CC=adarare-clang-lto CXX=adarare-clang-lto++ for calling contexts and a "
            "map."};
  }
  if (constants || binary::read_elf_section(program, ".text")) {
    return {"not_instrumented",
            "It shows no sign of AFL++'s instrumentation.\n"
            "Build it with CC=adarare-clang-lto CXX=adarare-clang-lto++."};
  }
  return {"not_a_program",
          "It is not a linked ELF program or shared library, and the map is written at the link.\n"
          "If it is a libtool script, the program is in .libs/ beside it."};
}

Totals count_totals(const binary::ProgramMap& map) {
  Totals totals;
  for (const binary::Edge& edge : map.edges()) {
    if (!map.function_of(edge).is_clone()) ++totals.original_edges;
    if (edge.is_entry) ++totals.entry_edges;
  }
  for (const binary::Function& function : map.functions()) {
    if (function.is_clone()) ++totals.clones;
  }
  return totals;
}

Findings examine(const std::filesystem::path& program) {
  if (std::error_code ignored; std::filesystem::is_directory(program, ignored)) {
    throw Error("{} is a folder. Name the program to inspect.", program.string());
  }
  Findings findings;
  findings.program = program.string();
  findings.map = binary::read_program_map(program);
  findings.tokens = binary::read_target_tokens(program).size();
  if (const auto table = binary::read_comparison_table(program)) {
    findings.comparisons = table->own_tests();
    findings.probes = table->sites.size() - findings.comparisons;
  }
  if (findings.map) {
    findings.totals = count_totals(*findings.map);
  } else {
    findings.absence = explain_absence(program);
  }
  return findings;
}

}  // namespace

std::string symbol_of(const binary::Function& function) {
  if (!function.is_clone()) return std::string(function.name);
  return fmt::format("{}{}{}", function.name, binary::kCloneInfix, function.clone_number);
}

std::string describe(const Options& options) {
  const Findings findings = examine(options.program);
  return options.json ? as_json(findings, options) : as_text(findings, options);
}

}  // namespace adarare::inspect
