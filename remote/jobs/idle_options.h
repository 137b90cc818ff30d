#pragma once

#include "remote/jobs/measure.h"

namespace npuscope {

/// Looks for settings that are not at their defaults and have no effect. Throws BadInput for one that fits none of the
/// request's models. One that is idle only on this board or with these passes gives a warning, since a script may use
/// one command for several boards. A model that cannot be read is left for its run to report.
std::vector<std::string> checkIdleOptions(const MeasureRequest& request, Board& board, const JobContext& context);

} // namespace npuscope
