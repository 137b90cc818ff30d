#pragma once

#include "remote/jobs/measure.h"

namespace npuscope {

/// Has Vela estimate each model for the i.MX 93, and records a run for each. `host` is where Vela is looked for
/// first; this computer will do. A model that fails gets a run that says why.
Results estimate(Board& host, const MeasureRequest& request, const JobContext& context);

/// The events that name the layers of `run`, from a debug database, from the compiled model, or from the original
/// model, which is compiled again. Throws BadInput unless the result has the very command stream that ran.
std::vector<Event> nameLayers(const std::function<Board&()>& host, const Run& run, const Path& file,
                              const VelaSettings& settings, const JobContext& context);

} // namespace npuscope
