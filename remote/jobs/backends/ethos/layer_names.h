#pragma once

#include "remote/jobs/backends/backend.h"

namespace npuscope {

/// The events that name the layers of `run`, from a debug database, from the compiled model, or from the original
/// model, which is compiled again. Throws BadInput unless the result has the very command stream that ran.
std::vector<Event> nameEthosLayers(const Run& run, const Path& file, const VelaSettings& settings,
                                   const BoardOnDemand& host, const JobContext& context);

} // namespace npuscope
