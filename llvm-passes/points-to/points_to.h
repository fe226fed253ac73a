// Whole-program points-to analysis. docs/points-to.md says what it models and how.
//
// builder.h turns the module into constraints (program.h), and solver.h solves them on graph.h,
// which gives Andersen's result. staging.h uses that to put memory in SSA form, and the same solver
// then runs again, flow-sensitively. A stage that runs out of its budget.h is dropped.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace llvm {
class CallBase;
class Function;
class Module;
class Value;
}  // namespace llvm

namespace adarare::points_to {

enum class Precision { kAndersen, kFlow };

// An allocation site. It has the same id at every call site, and in every build of the same input.
using ObjectId = uint32_t;

// Where an object comes from.
struct Origin {
  // A global, a function, an alloca, a byval parameter or an allocating call. For a variable that
  // ASan has put in a frame, the frame's address. Null for memory that the module did not allocate.
  // Equal constants that hold no pointers are one object, and this is one of them.
  const llvm::Value* value = nullptr;
  std::string_view name;  // If the value has none to give.
  int64_t frame_offset = 0;
  int64_t frame_bytes = 0;  // Not 0 for a variable in an ASan frame.
};

// Bounds on each stage. They count steps of work rather than time, so that builds repeat.
struct Limits {
  uint64_t andersen_steps = 1'000'000'000;
  uint64_t flow_steps = 200'000'000;
  uint64_t bytes = uint64_t{2} << 30;  // By the analysis's own count, which is approximate.
};

// What each stage used of its limits.
struct Cost {
  uint64_t andersen_steps = 0;
  uint64_t flow_steps = 0;
  uint64_t bytes = 0;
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

  // Ids run from 0 to object_count() - 1.
  size_t object_count() const;
  Origin origin(ObjectId object) const;
  Cost cost() const;

 private:
  struct Results;
  std::unique_ptr<Results> results_;
};

}  // namespace adarare::points_to
