#pragma once

#include "core/writers/chart_kinds.h"

namespace npuscope {

/// A chart of many models, headlined with what is selected. One selected model is drawn among the others, and several
/// are drawn alone. `input.selected` is null for a model that has no run.
Figure drawAboutSelection(ChartKind kind, ChartInput input, const std::vector<std::string>& selection);

} // namespace npuscope
