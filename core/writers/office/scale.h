#pragma once

#include <string>

namespace npuscope::office {

/// The fixed range of an axis, with a tick at each step from its minimum.
struct Scale {
    double minimum = 0;
    double maximum = 1;
    double step = 1;
    std::string title;

    /// From 0 at the minimum to 1 at the maximum.
    double shareOf(double value) const { return (value - minimum) / (maximum - minimum); }
    /// As many as tell the ticks apart.
    int decimals() const;
};

/// Starts on a tick at or below `lowest`, and has about `ticks` steps of 1, 2 or 5 times a power of ten.
Scale scaleFor(double lowest, double highest, double ticks, std::string title = {}, double leastStep = 0);

} // namespace npuscope::office
