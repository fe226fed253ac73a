// The first words of an AFL++ fork server, in the protocol of 4.04c and in that of 4.20c and later.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace adarare::exec {

struct Handshake {
  std::string reply;  // All that the server is owed so far.
  bool is_complete = false;
  size_t map_size = 1 << 16;
  bool wants_shared_input = false;  // Rather than a file or standard input.
};

// `received` is all that the server has sent. Throws Error if it reports a failure.
Handshake read_handshake(std::string_view received);

}  // namespace adarare::exec
