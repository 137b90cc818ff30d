#pragma once

#include "core/analysis/pipeline/pipeline.h"
#include "core/readers/gst_output.h"

namespace npuscope {

/// Puts into words what went wrong and what limits the pipeline. The result has its profile and metrics already.
void addPipelineFindings(Result& result, const Run& run, const GstOutput& output);

} // namespace npuscope
