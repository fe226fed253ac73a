// Whole-program points-to analysis. docs/points-to.md says what it models and how.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class CallBase;
class Function;
class Module;
}  // namespace llvm

namespace adarare::points_to {

enum class Precision { kAndersen, kFlow };

// An allocation site. It has the same id at every call site, and in every build of the same input.
using ObjectId = uint32_t;

// Bounds on each stage, in steps of work rather than in time, so that builds repeat.
struct Limits {
  uint64_t andersen = 2'000'000'000;
  uint64_t flow = 600'000'000;
};

// Analyses the module on construction, without changing it. The answers are about the module as it
// was then: a call that is added later has no objects and no targets.
class Analysis {
 public:
  Analysis(llvm::Module& module, Precision precision, Limits limits = {});
  ~Analysis();

  // What the call's pointer arguments may point to, sorted.
  std::vector<ObjectId> argument_objects(const llvm::CallBase& call) const;

  // The functions that an indirect call may reach, in module order. It may also reach code outside
  // the module.
  std::vector<llvm::Function*> targets(const llvm::CallBase& call) const;

  // kAndersen if kFlow ran past its limit.
  Precision precision() const;

  // False if even the first stage ran past its limit. Every answer is then empty.
  bool complete() const;

 private:
  struct Results;
  std::unique_ptr<Results> results_;
};

}  // namespace adarare::points_to
