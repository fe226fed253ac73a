// The fields of one input that hold a size or an offset, and how to keep them true when a part of
// the input grows or shrinks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "libadarare/exec/execution.h"
#include "libadarare/stages/focus.h"

namespace adarare::stages {

struct SizeField {
  size_t offset = 0;
  size_t width = 1;
  bool is_big_endian = false;
  size_t value = 0;
  size_t start = 0;  // of what it measures, which is 0 for an offset

  size_t end() const { return start + value; }

  // Nothing if the input has no such bytes.
  static std::optional<SizeField> read(exec::Bytes input, size_t offset, size_t width,
                                       bool is_big_endian) {
    if (offset > input.size() || width > input.size() - offset) return std::nullopt;
    SizeField field = {offset, width, is_big_endian};
    for (size_t i = 0; i < width; ++i) field.value |= size_t{input[field.place_of(i)]} << 8 * i;
    return field;
  }

  void write(std::span<uint8_t> input, size_t number) const {
    for (size_t i = 0; i < width; ++i) input[place_of(i)] = number >> 8 * i;
  }

  // `mutant` is the input with `part` replaced by `growth` more bytes. A field within that part is
  // left as the mutation made it.
  void repair(std::span<uint8_t> mutant, Range part, ptrdiff_t growth) const {
    const size_t part_end = part.offset + part.length;
    if (part.offset < start || part_end > end()) return;
    if (offset + width > part.offset && offset < part_end) return;
    SizeField moved = *this;
    if (offset >= part_end) moved.offset += growth;
    moved.write(mutant, value + growth);
  }

 private:
  size_t place_of(size_t byte) const { return offset + (is_big_endian ? width - 1 - byte : byte); }
};

}  // namespace adarare::stages
