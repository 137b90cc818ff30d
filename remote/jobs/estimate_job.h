#pragma once

#include "remote/jobs/measure.h"

namespace npuscope {

/// Has the compiler estimate each model, and records a run for each. `host` is where the compiler is looked for first;
/// this computer will do. A model that fails gets a run that says why.
Results estimate(Board& host, const MeasureRequest& request, const JobContext& context);

/// The events that name the layers of `run` from a model or from a compiler's file. An original model is compiled
/// again on `host`. Throws BadInput for a file that does not fit the run.
std::vector<Event> nameLayers(const std::function<Board&()>& host, const Run& run, const Path& file,
                              const VelaSettings& settings, const JobContext& context);

} // namespace npuscope
