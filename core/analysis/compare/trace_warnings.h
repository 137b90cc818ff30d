#pragma once

#include "core/analysis/application/frame.h"

namespace npuscope {

/// A sentence for each thing that keeps two traced frames' times from telling what a change to the code was worth.
std::vector<std::string> traceWarnings(const FrameTime& before, const FrameTime& after);

/// Likewise for two pipelines.
std::vector<std::string> pipelineWarnings(const Result& before, const Result& after);

/// Empty unless either trace's frame time wandered enough to hide the change between them, or to make it.
std::string unsteadinessWarning(const FrameStretches& before, const FrameStretches& after);

} // namespace npuscope
