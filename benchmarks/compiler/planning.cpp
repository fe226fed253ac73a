// Usage: planning_benchmark_llvmNN AFL_VERSION PROGRAM.bc
//
// Runs the points-to analysis, the planner and the copying on a whole program, as a link with the
// default settings does, and prints their cost as JSON. cost.py runs it.

#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <sys/resource.h>

#include <ctime>
#include <nlohmann/json.hpp>

#include "llvm-passes/cloning/cloning.h"

namespace {

int64_t peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the notes are ASCII, so dump() does not throw.
int main(int argc, char** argv) {
  using namespace adarare;
  int afl_version = 0;
  if (argc != 3 || llvm::StringRef(argv[1]).getAsInteger(10, afl_version)) {
    llvm::errs() << "usage: " << argv[0] << " AFL_VERSION PROGRAM.bc\n";
    return 2;
  }
  llvm::LLVMContext context;
  llvm::SMDiagnostic failure;
  const auto module = llvm::parseIRFile(argv[2], failure, context);
  if (!module) {
    failure.print(argv[0], llvm::errs());
    return 1;
  }

  const cloning::Options options{.policy = cloning::Policy::kPredictive,
                                 .precision = points_to::Precision::kFlow};
  const int64_t loaded = peak_kilobytes();
  const std::clock_t start = std::clock();
  const cloning::Summary summary =
      llvm::ExitOnError()(cloning::clone_for_context(*module, options, afl_version));
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

  const nlohmann::json cost = {{"seconds", seconds},
                               {"loaded_kilobytes", loaded},
                               {"peak_kilobytes", peak_kilobytes()},
                               {"edges_before", summary.edges_before},
                               {"edges_after", summary.edges_after},
                               {"notes", summary.notes}};
  llvm::outs() << cost.dump() << '\n';
  return 0;
}
