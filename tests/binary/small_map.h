#pragma once

#include <string>

#include "libadarare/binary/map_format.h"

namespace adarare::binary {

using std::string_literals::operator""s;

// Format 1 as it was released. main has the edges 5 and 6. Both lead through a junction to the edge
// 7 of f, and 6 also leads to its copy 200.
inline const std::string kMapBody =
    "\4\4main\1f\3t.c\12predictive"s      // strings
    "\3\xd0\1"s                           // policy, map size
    "\1\0\1\2\46\0\0\0\0\0\0\xe0\x3f\0"s  // a site: main calls f at t.c:38, priority 0.5
    "\3\0\0\0\1\1\0\1\1\1\2"s             // functions: main, f, f.pcs.2
    "\4\12\4\2\24"s                       // four edges: 5 at t.c:10
    "\41\3\2"s                            // 6, a choice at line 11 with three memory calls
    "\4\1\17"s                            // 7 in f at line 3
    "\26\xc0\1\2\0\0"s                    // 200 in the clone
    "\1\1\2\0\2\1\2\4\4\2\4"s;            // one junction, and the links

inline std::string sealed(const std::string& body, char format = 1) {
  std::string section = "ADPM"s + format + "\0\0\0"s;
  for (const uint32_t number : {map_checksum(body), static_cast<uint32_t>(body.size())}) {
    for (int shift = 0; shift < 32; shift += 8) section += static_cast<char>(number >> shift);
  }
  return section + body;
}

}  // namespace adarare::binary
