#include "libadarare/exec/handshake.h"

#include <cstdint>

#include "tests/harness/catch.h"

namespace adarare::exec {
namespace {

std::string words(std::initializer_list<uint32_t> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(uint32_t)};
}

TEST_CASE("the old handshake is answered only for shared input") {
  CHECK(read_handshake(words({0})).map_size == 65536);
  const Handshake with_tokens = read_handshake(words({0xd0000001 | (99 << 1)}));
  CHECK(with_tokens.is_complete);
  CHECK(with_tokens.map_size == 100);
  CHECK(with_tokens.reply.empty());
  const Handshake shared = read_handshake(words({0xd1000001 | (99 << 1)}));
  CHECK(shared.wants_shared_input);
  CHECK(shared.reply == words({0x81000001}));
}

TEST_CASE("the new handshake is complete only at its last byte") {
  // The tokens hold the word that closes the handshake.
  const std::string sent =
      words({0x41464c01, 0x803, 3000, 5, 0x41464c01}) + "x" + words({0x41464c01});
  for (size_t size = 0; size < sent.size(); ++size) {
    const Handshake partial = read_handshake(sent.substr(0, size));
    CHECK_FALSE(partial.is_complete);
    CHECK(partial.reply == (size < 4 ? "" : words({0xbeb9b3fe})));
  }
  const Handshake handshake = read_handshake(sent);
  CHECK(handshake.is_complete);
  CHECK(handshake.wants_shared_input);
  CHECK(handshake.map_size == 3000);
}

TEST_CASE("a failure in either handshake is an error") {
  for (const uint32_t word : {0xf800088fU, 0xeffe0008U}) {
    CHECK_THROWS_WITH(read_handshake(words({word})), ContainsSubstring("could not attach"));
  }
}

}  // namespace
}  // namespace adarare::exec
