#pragma once

#include "core/analysis/pipeline/pipeline_elements.h"

namespace npuscope {

/// Gives each element that runs a model its model, where the pipeline's description leaves no doubt.
void tieToModels(std::vector<PlacedElement>& placed, const GstOutput& output, const Launch& launch);

} // namespace npuscope
