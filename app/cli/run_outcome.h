#pragma once

#include "remote/jobs/measure.h"

namespace npuscope::cli {

/// A folder stands for the models in it. Throws BadInput for one that has none.
std::vector<NamedModel> modelsNamedBy(const std::vector<std::string>& operands);

/// Writes the compiled model of each run into `folder`, and says so of a run that has none. Throws Failure.
void saveCompiledModels(const Results& results, const MeasureRequest& request, const Path& folder);

/// Prints the results' table and what went wrong, and returns the exit status.
int conclude(const Results& results, const MeasureRequest& request);

} // namespace npuscope::cli
