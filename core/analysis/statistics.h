#pragma once

#include <vector>

namespace npuscope {

// None of these takes an empty list.
double mean(const std::vector<double>& values);
/// With n - 1 in the divisor, so it needs two values.
double standardDeviation(const std::vector<double>& values);
/// Interpolates between neighbours, as NumPy and spreadsheets do. Reorders `values`; linear time.
double quantile(std::vector<double>& values, double fraction);
double median(std::vector<double> values);

} // namespace npuscope
