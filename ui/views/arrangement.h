#pragma once

#include "ui/state/bench.h"
#include "ui/views/places.h"

namespace npuscope {

/// Makes the views, in the order of the work: measure, look inside a model, look at the frame, improve it.
std::vector<Places::Place> arrangeViews(Library& library, Bench& bench);

} // namespace npuscope
