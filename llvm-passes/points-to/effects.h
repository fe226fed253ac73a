// What the functions of the C and C++ libraries do with pointers.

#pragma once

#include <cstdint>
#include <string_view>

namespace adarare::points_to {

// Arguments are numbered from 0. N is the `argument` of the Behaviour.
enum class Effect : uint8_t {
  kUnknown,
  kNone,
  kAllocate,         // Returns a new object, of argument N bytes if there is one.
  kAllocateArray,    // Returns a new object of argument 0 times argument 1 bytes.
  kAllocateInto,     // Stores a new object through argument N.
  kAllocateOrFill,   // Returns argument N, or a new object.
  kReallocate,       // Returns a new object, with the contents of argument 0.
  kReturn,           // Returns argument N.
  kReturnInside,     // Returns a pointer to somewhere in argument N.
  kReturnOwnMemory,  // Returns memory that the library owns.
  kTranslate,        // Returns that, or a pointer into argument N or the next.
  kParseNumber,      // Stores a pointer into argument 0 through argument 1.
  kTokenise,         // strtok, and with its state in argument N, strtok_r and strsep.
  kCopy,             // memcpy.
  kCopyToEnd,        // mempcpy.
  kCopyFromFirst,    // bcopy.
  kFill,             // memset.
  kSort,             // qsort and qsort_r.
  kSearch,           // bsearch.
  kCallLater,        // Outside code will call argument N with the next argument.
  kStartThread,      // The same, at any time.
  kInterrupt,        // Unknown, and from now on callbacks may run at any time.
  kThrow,            // Throws argument 0, whose destructor is argument 2.
  kCatch,            // Returns what was thrown.
  kRunCallbacks,     // Only calls what outside code already knows of.
  kDynamicCast,      // Returns a base or a derived part of argument 0.
  kConstructError,   // Gives the exception in argument 0 a vtable of the library.
  kUseStream,        // Uses the stream in argument 0, and returns it.
  kGrowString,       // May give the std::string in argument 0 a new buffer. Returns it.
  kStringData,       // Returns a pointer into the buffer of the std::string in argument 0.
  kLinkNodes,        // Relinks the nodes of a standard container, whose links start at word N.
  kFollowLinks,      // Returns a node that those links lead to.
};

struct Behaviour {
  static constexpr uint8_t kNoArgument = 255;

  Effect effect = Effect::kUnknown;
  uint8_t argument = kNoArgument;
};

Behaviour behaviour_of(std::string_view symbol);

}  // namespace adarare::points_to
