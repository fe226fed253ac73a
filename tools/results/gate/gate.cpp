#include "tools/results/gate/gate.h"

#include "libadarare/support/error.h"

namespace adarare::gate {

int guard(const Options&, const std::filesystem::path&, const std::vector<harness::Request>&,
          const std::function<int()>&) {
  throw Error("the gate is not built yet");
}

}  // namespace adarare::gate
