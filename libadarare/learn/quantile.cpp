#include "libadarare/learn/quantile.h"

#include <algorithm>
#include <cstddef>

namespace adarare::learn {

double quantile(std::vector<double> samples, double share) {
  if (samples.empty()) return 0;
  const auto rank = static_cast<ptrdiff_t>(share * static_cast<double>(samples.size() - 1));
  std::nth_element(samples.begin(), samples.begin() + rank, samples.end());
  return samples[rank];
}

}  // namespace adarare::learn
