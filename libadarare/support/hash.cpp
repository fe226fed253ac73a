#include "libadarare/support/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fstream>
#include <vector>

#include "libadarare/support/error.h"

namespace adarare {

uint64_t hash_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

uint64_t hash_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> chunk(1 << 16);
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  while (file.read(chunk.data(), static_cast<std::streamsize>(chunk.size())) || file.gcount() > 0) {
    XXH3_64bits_update(&state, chunk.data(), file.gcount());
  }
  if (!file.eof()) throw Error("cannot read {}", path.string());
  return XXH3_64bits_digest(&state);
}

}  // namespace adarare
