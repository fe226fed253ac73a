// What the program map and the line table have in common as they are stored.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "libadarare/binary/map_format.h"
#include "llvm-passes/embed_section.h"

namespace adarare::program_map {

inline void append_varint(std::string& bytes, uint32_t number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

// A count, and then that many rows.
struct Table {
  uint32_t rows = 0;
  std::string bytes;

  void put(uint32_t number) { append_varint(bytes, number); }

  void append_to(std::string& body) const {
    append_varint(body, rows);
    body += bytes;
  }
};

inline std::string with_header(std::string_view magic, uint32_t format, const std::string& body) {
  std::string record(magic);
  append_little_endian(record, format);
  append_little_endian(record, binary::map_checksum(body));
  append_little_endian(record, body.size());
  return record + body;
}

}  // namespace adarare::program_map
