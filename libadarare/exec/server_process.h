// A target that runs under the fork server which AFL++ compiles into it, and our end of that
// server's protocol. No call waits for the target.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "libadarare/exec/handshake.h"
#include "libadarare/exec/process_tree.h"
#include "libadarare/exec/shared_segment.h"
#include "libadarare/exec/target.h"
#include "libadarare/support/files.h"

namespace adarare::exec {

// afl-fuzz's -g and -G, on which a program may rely.
struct SizeRange {
  size_t least = 1;
  size_t most = kLargestInput;
};

// What a server attaches. It can serve one after another.
struct ServerMemory {
  explicit ServerMemory(size_t map_size) : map(map_size) {}

  SharedSegment map;
  SharedSegment input{sizeof(uint32_t) + kLargestInput};  // its size, and then its bytes
};

// Each Error gives only a cause, for the caller to put in a sentence.
class ServerProcess {
 public:
  // Adds the protocol's descriptors and variables to the launch.
  ServerProcess(Launch launch, const ServerMemory& memory);

  // To wait on. -1 once the server has gone.
  int descriptor() const { return channel_.get(); }
  // Takes in what the server has sent. The calls below look only at that.
  void receive();

  // Returns whether the handshake is complete. Throws Error if it never will be.
  bool shake_hands();
  const Handshake& handshake() const { return handshake_; }

  void request_run();
  // Of that run. The server names its process at once, and gives its wait status when it ends.
  pid_t child() const { return word(0).value_or(0); }
  std::optional<int> status() const { return word(1); }
  // Returns false if there is no child to kill, or it has been killed already.
  bool kill_child();

 private:
  std::optional<int32_t> word(size_t index) const;
  void send(std::string_view bytes) const;

  size_t map_room_;
  FileDescriptor channel_;
  std::optional<ProcessTree> tree_;
  std::string received_;
  Handshake handshake_;
  bool killed_child_ = false;
};

}  // namespace adarare::exec
