#pragma once

#include "core/accelerators/tidl/artifacts.h"
#include "core/analysis/result.h"

namespace npuscope {

/// Makes the result's source model from the artifacts' layers and the operators that stayed on the Arm cores, and ties
/// its layers to it. Without a netLog the layers' inputs are not known, and the model file stays the source.
void addTidlSourceModel(Result& result, const std::vector<TidlSubgraph>& subgraphs);

} // namespace npuscope
