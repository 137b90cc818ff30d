#pragma once

#include "core/run/run.h"

namespace npuscope {

/// From the words of NXP's delegate.
std::optional<Problem> explainEthosFailure(const Pass& pass);

/// Why a compiled model cannot run on an i.MX 93's NPU, as far as the file shows.
std::optional<Problem> findImx93Incompatibility(const ModelInfo& model);

} // namespace npuscope
