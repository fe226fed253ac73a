// A harness that needs the C++ library.
#include <cstddef>
#include <cstdint>
#include <vector>

extern "C" int check_magic(const uint8_t* data, size_t size);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::vector<uint8_t> copy(data, data + size);
  check_magic(copy.data(), copy.size());
  return 0;
}
