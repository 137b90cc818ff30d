#pragma once

#include "remote/jobs/measured_model.h"

namespace npuscope {

using Models = std::vector<MeasuredModel*>;

/// Runs every pass for prepared models that take turns in the latency passes' processes. Each is observed alone.
void measureGroup(const Models& group, Board& board, const RunSettings& settings, const JobContext& context);

} // namespace npuscope
