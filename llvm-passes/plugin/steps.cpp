#include "llvm-passes/plugin/steps.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include <cstdlib>
#include <limits>

#include "libadarare/binary/twin_format.h"
#include "llvm-passes/cloning/cloning.h"
#include "llvm-passes/comparisons/comparisons.h"
#include "llvm-passes/embed_section.h"
#include "llvm-passes/plugin/handover.h"
#include "llvm-passes/program-map/program_map.h"
#include "llvm-passes/tokens/tokens.h"
#include "llvm-passes/twin/twin.h"
#include "llvm-passes/workarounds/workarounds.h"

namespace adarare::plugin {
namespace {

constexpr const char* kSpeaker = "adarare-clang-lto: ";

// The shim has checked every value, so there is nothing to refuse here.
llvm::StringRef handed_over(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  if (value == nullptr) {
    llvm::report_fatal_error("AdaRare's plugin only works under adarare-clang-lto", false);
  }
  return value;
}

llvm::StringRef setting(std::string_view name) { return handed_over(resolved_variable(name)); }

uint64_t as_count(llvm::StringRef text) { return std::strtoull(text.data(), nullptr, 10); }

cloning::Budget read_budget(llvm::StringRef text) {
  if (text == "auto") return {};
  cloning::Budget budget = {.most_edges = std::numeric_limits<uint32_t>::max(),
                            .most_growth = std::numeric_limits<double>::max(),
                            .edges_always_added = 0};
  if (text.consume_back("x")) {
    text.getAsDouble(budget.most_growth);
  } else {
    budget.most_edges = as_count(text);
  }
  return budget;
}

cloning::Options read_options() {
  using cloning::Policy;
  cloning::Options options;
  options.policy_name = setting("ADARARE_CS_POLICY").str();
  options.policy = llvm::StringSwitch<Policy>(options.policy_name)
                       .Case("predictive", Policy::kPredictive)
                       .Case("random", Policy::kRandom)
                       .Case("top", Policy::kTop)
                       .Case("bottom", Policy::kBottom)
                       .Case("uniform", Policy::kUniform)
                       .Default(Policy::kOff);
  options.budget = read_budget(setting("ADARARE_CS_BUDGET"));
  options.fill = setting("ADARARE_CS_FILL") == "1";
  options.precision = setting("ADARARE_CS_ANALYSIS") == "flow" ? points_to::Precision::kFlow
                                                               : points_to::Precision::kAndersen;
  options.most_promoted_targets = as_count(setting("ADARARE_CS_PROMOTE"));
  options.seed = as_count(setting("ADARARE_CS_SEED"));
  options.report_path = setting("ADARARE_CS_REPORT").str();
  return options;
}

void tell_user(const cloning::Summary& summary) {
  for (const std::string& note : summary.notes)
    llvm::errs() << kSpeaker << "note: " << note << '\n';
  // Like AFL++, say nothing about success to a configure script or a log.
  if (isatty(STDERR_FILENO) == 0 || std::getenv("AFL_QUIET") != nullptr) return;
  llvm::errs() << kSpeaker << summary.clones << " clones take the map from " << summary.edges_before
               << " to " << summary.edges_after << " edges (budget " << summary.budget << ")\n";
}

void sign_receipt(const llvm::Module& module, const cloning::Summary& summary) {
  const auto file = static_cast<int>(as_count(handed_over(kReceiptVariable)));
  llvm::raw_fd_ostream receipt(file, /*shouldClose=*/false);
  receipt << "before AFL++\n";
  if (summary.edges_before == 0) receipt << kFoundNoEdges;
  const llvm::Function* loader = module.getFunction("dlopen");
  if (loader != nullptr && !loader->use_empty()) receipt << kFoundDlopen;
}

bool is_twin_link() { return std::getenv(kTwinLinkVariable) != nullptr; }

void embed_twin(llvm::Module& module) {
  const char* file = std::getenv(kTwinFileVariable);
  if (file == nullptr) return;
  const auto section = llvm::MemoryBuffer::getFile(file);
  if (section) {
    embed_section(module, binary::kTwinSection, (*section)->getBuffer());
  } else {
    module.getContext().emitError(kSpeaker +
                                  ("cannot read the twin: " + section.getError().message()));
  }
}

}  // namespace

bool run_before_optimiser(llvm::Module& module) {
  if (!is_twin_link()) return false;
  if (llvm::Error cause = twin::add_address_checks(module, handed_over(kTwinLinkVariable)))
    module.getContext().emitError(llvm::toString(std::move(cause)));
  return true;
}

bool run_before_afl(llvm::Module& module) {
  if (is_twin_link()) return false;
  const auto afl_version = static_cast<int>(as_count(handed_over(kAflVersionVariable)));
  tokens::embed_tokens(module);
  auto summary = cloning::clone_for_context(module, read_options(), afl_version);
  if (!summary) {
    module.getContext().emitError(kSpeaker + llvm::toString(summary.takeError()));
    return true;
  }
  if (setting(kComparisonsSetting) == "1") comparisons::mark_sites(module, afl_version);
  tell_user(*summary);
  sign_receipt(module, *summary);

  if (llvm::Error cause = workarounds::rename_skipped_functions(module, afl_version)) {
    module.getContext().emitError(kSpeaker + llvm::toString(std::move(cause)));
  }
  return workarounds::hide_vector_selects(module, afl_version) || summary->changed_code;
}

bool run_after_afl(llvm::Module& module) {
  if (is_twin_link()) return false;
  workarounds::restore_names(module);
  const bool had_selects = workarounds::restore_vector_selects(module);
  if (!program_map::embed_program_map(module, setting("ADARARE_CS_POLICY"))) {
    llvm::errs()
        << kSpeaker << "note: the program gets no program map, because AFL++ computes its "
        << "edge ids at run time. Unset AFL_LLVM_CALLER, AFL_LLVM_CTX and AFL_LLVM_IJON to "
        << "have one.\n";
  }
  const bool has_sites = setting(kComparisonsSetting) == "1";
  if (has_sites) {
    comparisons::instrument_sites(module, {.has_probes = setting("ADARARE_PROBES") == "1",
                                           .is_library = std::getenv(kLibraryVariable) != nullptr});
  }
  embed_twin(module);
  const bool has_diverted =
      std::getenv(kRepeatsVariable) != nullptr && twin::divert_bad_reads(module);
  return twin::copy_harness_input(module) || has_diverted || has_sites || had_selects;
}

}  // namespace adarare::plugin
