#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// The lines in which a profile of a model on one of TI's boards is usually reported: its times, its heaviest layers,
/// and what was and was not measured. None for any other result.
std::vector<std::string> procedureSummary(const Result& result);

} // namespace npuscope
