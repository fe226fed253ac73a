#include "tools/aim/aim.h"

#include "libadarare/support/error.h"

namespace adarare::aim {

int fuzz_change(const std::string&, const std::filesystem::path&,
                const std::vector<harness::Request>&, const Fuzz&) {
  throw Error("--diff is not built yet");
}

}  // namespace adarare::aim
