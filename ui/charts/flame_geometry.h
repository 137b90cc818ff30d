#pragma once

#include "core/figures/figure.h"

/// From a flame chart's spans to what is drawn, as pure functions.
namespace npuscope {

struct SpanPlace {
    std::size_t depth = 0;
    std::size_t index = 0;

    bool operator==(const SpanPlace&) const = default;
};

/// One span, or several that are too narrow to tell apart. Positions are pixels from the left edge of the view.
struct FlameBlock {
    double left = 0;
    double right = 0;
    std::size_t first = 0;
    std::size_t count = 1;
};

/// The blocks of one row. The time taken grows with `pixels`, and only logarithmically with the number of spans.
std::vector<FlameBlock> flameBlocks(const std::vector<FlameSpan>& row, Interval view, double pixels);

std::optional<std::size_t> spanAt(const std::vector<FlameSpan>& row, double position);

} // namespace npuscope
