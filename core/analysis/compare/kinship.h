#pragma once

#include "core/analysis/result.h"

/// Whether two runs are of variants of one model, which alone can be faster or slower than each other.
namespace npuscope {

/// Something shows it: their names, their files, a recorded change, or one network with the same inputs and outputs.
/// Any two traces count too.
bool areVariants(const Result& baseline, const Result& candidate);

/// Nothing speaks against it: the models are not both known, or are alike in name, inputs or outputs.
bool mayBeVariants(const Result& baseline, const Result& candidate);

} // namespace npuscope
