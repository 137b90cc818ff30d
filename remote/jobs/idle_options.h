#pragma once

#include "remote/jobs/measure.h"

namespace npuscope {

/// Throws BadInput if a setting that is not at its default has no effect on any of the request's models. A model that
/// cannot be read is left for its run to report.
void refuseIdleOptions(const MeasureRequest& request, Board& board, const JobContext& context);

} // namespace npuscope
