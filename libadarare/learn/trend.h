// Trends in a series of evenly spaced samples. Each function gives 0 for fewer than two.
#pragma once

#include <span>

namespace adarare::learn {

// The Mann-Kendall statistic in standard deviations, corrected for ties and for continuity.
// Positive when the series rises, and 0 when it is constant. Takes quadratic time.
double mann_kendall_z(std::span<const double> series);

// The median of the slopes between all pairs of samples. Takes quadratic time.
double theil_sen_slope(std::span<const double> series);

double least_squares_slope(std::span<const double> series);

// The variance of a fitted slope, from the scatter about its line. 0 for fewer than three samples.
double slope_variance(std::span<const double> series, double slope);

}  // namespace adarare::learn
