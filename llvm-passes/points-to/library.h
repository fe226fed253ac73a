// Adds the constraints for a call of a function that has no body in the module.

#pragma once

#include "llvm-passes/points-to/effects.h"
#include "llvm-passes/points-to/values.h"

namespace adarare::points_to {

struct LibraryCall {
  const llvm::Function* callee;       // Null if it is not known.
  const llvm::CallBase* instruction;  // Null if a library makes the call.
  Words arguments;
  Point point;

  Pointer argument(size_t n) const { return n < arguments.size() ? arguments[n] : Pointer{}; }
  // The value of a constant argument, or kUnknownSize.
  int64_t size(size_t n) const;
};

class Library {
 public:
  Library(const llvm::Module& module, Program& program, Values& values);

  // These return what the call may return.
  Pointer call(const LibraryCall& call);
  Pointer call_unknown(const LibraryCall& call);

  void copy(const LibraryCall& call, size_t to, size_t from);
  void fill(const LibraryCall& call);

 private:
  Pointer allocate(const LibraryCall& call, int64_t size);
  Pointer call_c(const LibraryCall& call, Behaviour behaviour);
  Pointer call_cxx(const LibraryCall& call, Behaviour behaviour);
  Pointer tokenise(const LibraryCall& call, size_t state_argument);
  Pointer link_nodes(const LibraryCall& call, Behaviour behaviour);
  void call_back(Pointer callee, llvm::ArrayRef<Pointer> arguments, Point point,
                 Pointer result = {});
  void put(Pointer address, Pointer value, const LibraryCall& call);

  Program& program_;
  Values& values_;
  llvm::DenseMap<const llvm::Function*, Behaviour> behaviours_;
  Pointer thrown_;
  Pointer strtok_state_;
  bool has_base_at_offset_;
  bool throws_pointers_ = false;
  bool has_own_stream_buffer_ = false;
};

}  // namespace adarare::points_to
