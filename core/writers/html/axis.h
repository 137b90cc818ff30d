#pragma once

#include <string>
#include <vector>

namespace npuscope::html {

/// An axis with few enough ticks for a phone's width.
class Axis {
public:
    /// A range without length, or without an end, becomes one of length 1.
    static Axis linear(double lowest, double highest, double leastStep = 0);
    /// From and to the powers of ten around the values, which must be positive.
    static Axis logarithmic(double lowest, double highest);

    /// From 0 at the start to 1 at the end.
    double fractionOf(double value) const;
    /// As a CSS length.
    std::string placeOf(double value) const;

    /// A label for each tick, with its place in `--at`.
    std::string labels() const;
    /// A grid line for each tick, likewise.
    std::string grid(std::string_view className) const;

private:
    double m_lowest = 0;
    double m_highest = 1;
    bool m_isLogarithmic = false;
    std::vector<std::pair<double, std::string>> m_ticks;
};

} // namespace npuscope::html
