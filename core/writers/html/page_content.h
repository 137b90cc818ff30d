#pragma once

#include "core/writers/html/page.h"
#include "core/writers/report.h"

namespace npuscope {

/// The brief deck's story, and then a chapter each on the frame, the pipeline, the models, the comparison, the inside
/// of each model and the findings. Throws BadInput as slidesOf() does.
PageContent composePage(const Report& report);

} // namespace npuscope
