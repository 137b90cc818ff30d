#pragma once

#include "remote/jobs/backends/backend.h"
#include "remote/jobs/measure.h"

/// The options that the user gives for the TFLite delegate.
namespace npuscope {

/// Throws BadInput where it is plain before any model is read that no delegate will get them.
void checkDelegateOptionsApply(const MeasureRequest& request, Board& board);
Problem noDelegateForOptions(const std::string& reason);

/// npuscope's `own` options and the user's together. Throws BadInput if both set the same one.
Json withUserOptions(Json own, const RunSettings& settings);

} // namespace npuscope
