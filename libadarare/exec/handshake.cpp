#include "libadarare/exec/handshake.h"

#include <cstdint>
#include <cstring>
#include <optional>

#include "libadarare/support/error.h"

namespace adarare::exec {
namespace {

// The old protocol packs everything into one word.
constexpr uint32_t kOldHasOptions = 0x80000001;
constexpr uint32_t kOldMapSize = 0x40000000;
constexpr uint32_t kOldSharedInput = 0x01000000;
constexpr uint32_t kOldMapSizeBits = 0x00fffffe;
constexpr uint32_t kOldFailure = 0xf800008f;

// The new one opens and closes with "AFL" and a version. Between stand options and their values.
constexpr uint32_t kNewMagic = 0x41464c;
constexpr uint32_t kNewMapSize = 0x1;
constexpr uint32_t kNewSharedInput = 0x2;
constexpr uint32_t kNewTokens = 0x800;
constexpr uint32_t kNewFailure = 0xeffe;

bool has_bits(uint32_t word, uint32_t bits) { return (word & bits) == bits; }

std::optional<uint32_t> take_word(std::string_view& bytes) {
  uint32_t word = 0;
  if (bytes.size() < sizeof word) return std::nullopt;
  std::memcpy(&word, bytes.data(), sizeof word);
  bytes.remove_prefix(sizeof word);
  return word;
}

std::string word_bytes(uint32_t word) {
  return {reinterpret_cast<const char*>(&word), sizeof word};
}

// A server that offers tokens waits for an answer, but takes the first request to run as a refusal.
Handshake read_old_handshake(uint32_t word) {
  Handshake handshake{.is_complete = true};
  if (!has_bits(word, kOldHasOptions)) return handshake;
  if (has_bits(word, kOldMapSize)) handshake.map_size = ((word & kOldMapSizeBits) >> 1) + 1;
  handshake.wants_shared_input = has_bits(word, kOldSharedInput);
  if (handshake.wants_shared_input) handshake.reply = word_bytes(kOldHasOptions | kOldSharedInput);
  return handshake;
}

Handshake read_new_handshake(uint32_t version, std::string_view rest) {
  Handshake handshake{.reply = word_bytes(~version)};
  const uint32_t options = take_word(rest).value_or(0);
  handshake.wants_shared_input = has_bits(options, kNewSharedInput);
  if (has_bits(options, kNewMapSize)) handshake.map_size = take_word(rest).value_or(0);
  if (has_bits(options, kNewTokens)) {
    const std::optional<uint32_t> size = take_word(rest);
    if (!size || *size > rest.size()) return handshake;
    rest.remove_prefix(*size);
  }
  // This also passes over the values of options that later releases add.
  while (const std::optional<uint32_t> word = take_word(rest)) {
    handshake.is_complete = *word == version;
  }
  return handshake;
}

}  // namespace

Handshake read_handshake(std::string_view received) {
  const std::optional<uint32_t> word = take_word(received);
  if (!word) return {};
  if (*word >> 8 == kNewMagic) return read_new_handshake(*word, received);
  if (*word >> 16 == kNewFailure || has_bits(*word, kOldFailure)) {
    throw Error("it could not attach its coverage map (AFL++ error word {:#x})", *word);
  }
  return read_old_handshake(*word);
}

}  // namespace adarare::exec
