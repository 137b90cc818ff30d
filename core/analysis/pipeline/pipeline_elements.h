#pragma once

#include "core/analysis/pipeline/pipeline.h"
#include "core/readers/gst_output.h"

namespace npuscope {

/// An element with what the analysis knows of its place.
struct PlacedElement {
    PipelineElement element;
    /// An earlier index in the same list.
    std::optional<std::size_t> upstream;
    /// Counted from 0; only for work and waiting.
    std::optional<std::size_t> thread;
};

/// Sources, traced pads, sinks and models, in that order, each with the figures of its own records.
std::vector<PlacedElement> measureElements(const PipelineLog& log, const GstOutput& output);

} // namespace npuscope
