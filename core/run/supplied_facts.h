#pragma once

#include "core/events/event.h"
#include "core/run/metrics.h"

#include <array>

namespace npuscope {

/// What a user says about a result that does not say it itself. It never overrides what was read from a board or a log.
struct SuppliedFacts {
    /// The PMU events that were counted, in slot order.
    std::optional<std::vector<int>> events;
    std::optional<double> clockHz;
    /// Where frames come from: "camera", "file", or empty when unknown.
    std::string frameSource;
    /// The source's nominal rate.
    std::optional<double> sourceFps;
};

Event toEvent(const SuppliedFacts& supplied);
/// Keeps what `earlier` states and the event does not.
SuppliedFacts suppliedFactsFromEvent(const Event& event, SuppliedFacts earlier);

} // namespace npuscope
