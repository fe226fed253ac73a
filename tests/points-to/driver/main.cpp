// Runs the analysis on an IR file, for the tests and for profiling. Prints JSON.
//
//   probes FILE [LIMIT]   what each call of probe(key, pointers...) may be given, by key
//   cost FILE             the CPU time, work and memory of each precision
//   watch FILE OUTPUT     predictions, and a copy of the program that records the truth
//
// LIMIT is andersen=STEPS, flow=STEPS or bytes=BYTES.

#include <sys/resource.h>

#include <ctime>

#include "llvm-passes/points-to/points_to.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"
#include "tests/points-to/driver/watch.h"

namespace adarare::points_to {
namespace {

namespace json = llvm::json;

const char* name_of(Precision precision) {
  return precision == Precision::kFlow ? "flow" : "andersen";
}

json::Object outcome(const Analysis& analysis) {
  return json::Object{{"complete", analysis.complete()},
                      {"precision", name_of(analysis.precision())}};
}

json::Object probes(llvm::Module& module, Precision precision, Limits limits) {
  const Analysis analysis(module, precision, limits);
  json::Array found;
  for (const llvm::CallBase* call : calls_in(module)) {
    const llvm::Value* callee = call->getCalledOperand()->stripPointerCasts();
    if (!callee->getName().contains("probe") && !call->isIndirectCall()) continue;
    const auto* key =
        call->arg_empty() ? nullptr : llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0));
    if (key == nullptr) continue;
    json::Array names;
    json::Array ids;
    if (call->isIndirectCall()) {
      for (const llvm::Function* target : analysis.targets(*call))
        names.push_back(target->getName());
    } else {
      for (const ObjectId object : analysis.argument_objects(*call)) {
        names.push_back(describe(analysis.origin(object)));
        ids.push_back(object);
      }
    }
    found.push_back(json::Object{
        {"key", key->getSExtValue()}, {"names", std::move(names)}, {"ids", std::move(ids)}});
  }
  json::Object result = outcome(analysis);
  result["probes"] = std::move(found);
  return result;
}

json::Object cost(llvm::Module& module, Precision precision) {
  const std::clock_t start = std::clock();
  const Analysis analysis(module, precision);
  int64_t sites = 0;
  int64_t objects = 0;
  for (const llvm::CallBase* call : calls_in(module)) {
    const llvm::Function* callee = call->getCalledFunction();
    if (callee == nullptr || callee->isDeclaration()) continue;
    ++sites;
    objects += analysis.argument_objects(*call).size();
  }
  json::Object result = outcome(analysis);
  result["seconds"] = double(std::clock() - start) / CLOCKS_PER_SEC;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  result["peak_megabytes"] = usage.ru_maxrss / 1024;
  result["andersen_steps"] = analysis.cost().andersen_steps;
  result["flow_steps"] = analysis.cost().flow_steps;
  result["counted_megabytes"] = analysis.cost().bytes >> 20;
  result["objects"] = analysis.object_count();
  result["call_sites"] = sites;
  result["objects_at_call_sites"] = objects;
  int64_t blocks = 0;
  for (const llvm::Function& function : module) blocks += function.size();
  result["blocks"] = blocks;
  return result;
}

Limits parse_limit(llvm::StringRef text) {
  Limits limits;
  if (text.consume_front("andersen=")) text.getAsInteger(10, limits.andersen_steps);
  if (text.consume_front("flow=")) text.getAsInteger(10, limits.flow_steps);
  if (text.consume_front("bytes=")) text.getAsInteger(10, limits.bytes);
  return limits;
}

int run(llvm::StringRef command, const char* input, llvm::StringRef option) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic diagnostic;
  const std::unique_ptr<llvm::Module> module = llvm::parseIRFile(input, diagnostic, context);
  if (module == nullptr) {
    diagnostic.print("", llvm::errs());
    return 1;
  }
  json::Object result;
  if (command == "watch") {
    result = watch(*module);
    std::error_code error;
    llvm::raw_fd_ostream output(option, error);
    if (error) return 1;
    llvm::WriteBitcodeToFile(*module, output);
  } else {
    for (const Precision precision : {Precision::kAndersen, Precision::kFlow}) {
      result[name_of(precision)] = command == "cost"
                                       ? cost(*module, precision)
                                       : probes(*module, precision, parse_limit(option));
    }
  }
  llvm::outs() << json::Value(std::move(result)) << "\n";
  return 0;
}

}  // namespace
}  // namespace adarare::points_to

int main(int argc, char** argv) {
  return argc < 3 ? 2 : adarare::points_to::run(argv[1], argv[2], argc > 3 ? argv[3] : "");
}
