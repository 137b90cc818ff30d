#pragma once

#include "remote/jobs/job_context.h"

namespace npuscope {

/// Downloads what localToolsFolder() lacks. What has arrived is kept after a stop or a failure. Throws Failure.
void fetchLocalTools(const JobContext& context);

} // namespace npuscope
