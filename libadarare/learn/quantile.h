#pragma once

#include <vector>

namespace adarare::learn {

// The sorted sample at floor(share * (n - 1)), without interpolation; 0 when there are none.
double quantile(std::vector<double> samples, double share);

}  // namespace adarare::learn
