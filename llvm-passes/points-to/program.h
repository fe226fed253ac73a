// The program as the solver sees it: inclusion constraints between nodes, each of which stands for
// a set of pointers. Memory accesses and calls keep their place in the control flow, which the
// first stage ignores and the second uses.

#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "llvm-passes/points-to/offsets.h"
#include "llvm-passes/points-to/points_to.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class BasicBlock;
}  // namespace llvm

namespace adarare::points_to {

using Node = uint32_t;
using ProcedureId = uint32_t;

inline constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();
inline constexpr int64_t kUnknownSize = std::numeric_limits<int64_t>::max();

// All code that is not in the module, as one procedure, and all the memory that it owns.
inline constexpr ProcedureId kOutsideCode = 0;
inline constexpr ObjectId kOutsideMemory = 0;
// The call by which it may run any function whose address it knows.
inline constexpr uint32_t kCallsByOutsideCode = 0;

// A map from an index together with a set of offsets.
struct OffsetsKey {
  uint32_t index;
  Offsets offsets;

  bool operator==(const OffsetsKey&) const = default;

  // What DenseMap asks of its keys.
  static OffsetsKey getEmptyKey() { return {kNone, {}}; }
  static OffsetsKey getTombstoneKey() { return {kNone - 1, {}}; }
  static bool isEqual(const OffsetsKey& a, const OffsetsKey& b) { return a == b; }
  static unsigned getHashValue(const OffsetsKey& key) {
    const auto [first, last, stride] = key.offsets;
    return (key.index * 0x9e3779b97f4a7c15 + first * 0xd6e8feb86659fd93 +
            last * 0xff51afd7ed558ccd + stride * 0xc4ceb9fe1a85ec53) >>
           32;
  }
};
template <typename Value>
using OffsetsMap = llvm::DenseMap<OffsetsKey, Value, OffsetsKey>;

// The pointers of a node, moved by some offsets. Most moved pointers are only read or written
// through, and never need a node of their own. Without a node, the value is not a pointer.
struct Pointer {
  Node node = kNone;
  Offsets offsets;

  explicit operator bool() const { return node != kNone; }
  Pointer operator+(const Offsets& by) const { return {node, offsets + by}; }
  Pointer anywhere() const { return {node, Offsets::anywhere()}; }
};

struct Point {
  ProcedureId procedure = kOutsideCode;
  uint32_t block = 0;
  uint32_t order = 0;  // Rises through the block.
};

struct Object {
  enum class Kind : uint8_t {
    kFunction,
    kConstant,      // Only its initialiser writes to it.
    kGlobal,        // One for the whole run.
    kStack,         // One for each call of its procedure.
    kHeap,          // Any number at once, like an alloca in a loop.
    kUnstructured,  // The same, and its fields are not told apart.
  };

  Kind kind;
  int64_t size = kUnknownSize;    // 0 if it can hold no pointer.
  ProcedureId procedure = kNone;  // The function itself, or the owner of a stack slot.
  Origin origin;
  Node address = kNone;
};

// to includes from.
struct Assignment {
  Node to;
  Pointer from;
};

struct Access {
  enum class Kind : uint8_t { kLoad, kStore, kPossibleStore, kInitialiser };

  Kind kind;
  Pointer address;
  Node value;  // kNone in a store that only erases.
  Point point;
};

// A memcpy whose pointers are at offsets that only the solver can find.
struct Copy {
  Pointer to;
  Pointer from;
  int64_t length;
  Point point;
};

// Rules out indirect calls that could not work. It is lenient, because C programs call functions
// through the wrong type. The default, as a call, fits every function.
struct Signature {
  uint32_t arity = kNone;
  uint64_t pointers = 0;          // Bit 0 is the result, and bit N + 1 is argument N.
  uint64_t words = ~uint64_t{0};  // What is wide enough for a pointer.

  bool can_call(const Signature& callee) const {
    return callee.arity <= arity && (callee.pointers & ~words) >> 1 == 0 &&
           (pointers & ~callee.words & 1) == 0;
  }
};

// A vector or an aggregate takes one entry for each of its words in these lists.
using Nodes = llvm::SmallVector<Node, 2>;

struct Call {
  Point point;
  ProcedureId direct = kNone;
  Node callee = kNone;  // If it is not direct.
  Nodes arguments;
  Node other_arguments = kNone;  // For the parameters that `arguments` does not reach.
  Nodes results;
  Signature signature;
  const llvm::CallBase* instruction = nullptr;  // Null for a library's callback, which may run any
                                                // number of times.
};

struct Procedure {
  llvm::Function* function = nullptr;
  Nodes parameters;
  Node variadic_arguments = kNone;
  Nodes results;
  Signature signature;
  std::vector<llvm::BasicBlock*> blocks;  // In reverse postorder. None in a declaration.
  std::vector<Point> landing_pads;
  std::vector<Point> setjmps;
};

class Program {
 public:
  explicit Program(int32_t pointer_size);

  Pointer add_node() { return {node_count++}; }
  Pointer add_object(Object object);
  Pointer outside_memory() const { return {objects[kOutsideMemory].address}; }

  // A node with just these pointers, or kNone.
  Node node_of(Pointer pointer);
  Pointer join(Pointer a, Pointer b);

  void assign(Node to, Pointer from);
  Pointer load(Pointer address, Point point);
  void store(Pointer address, Pointer value, Point point, Access::Kind kind);
  void copy(Pointer to, Pointer from, int64_t length, Point point);

  // Lets outside code keep the pointer, and read, write or call whatever it leads to.
  void escape(Pointer pointer) { assign(escaped.node, pointer); }
  // A call of outside code, during which it may call back.
  void call_outside(Point point);

  // Drops the assignments and loads that nothing depends on: most integer arithmetic, and the
  // checks of sanitizers.
  void remove_unused();

  int32_t word;  // The size of a pointer.
  Node node_count = 0;
  Pointer escaped;  // Everything that outside code can reach.
  ProcedureId main = kNone;
  std::vector<ProcedureId> entry_points;  // The others that the runtime calls, one at a time.
  bool concurrent = false;                // Callbacks may run as threads or signal handlers.

  std::vector<Object> objects;
  std::vector<Procedure> procedures;
  std::vector<Assignment> assignments;
  std::vector<Access> accesses;
  std::vector<Copy> copies;
  std::vector<Call> calls;
  llvm::DenseMap<const llvm::CallBase*, Nodes> pointer_arguments;

 private:
  OffsetsMap<Node> moved_;
};

}  // namespace adarare::points_to
