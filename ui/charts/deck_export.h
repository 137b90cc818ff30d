#pragma once

#include "core/figures/slide.h"
#include "ui/charts/report_export.h"

namespace npuscope {

/// The bytes of a PowerPoint file. Throws BadInput for a template that cannot be used, and Failure.
std::string writeDeck(const std::vector<Slide>& slides, const ReportLook& look);

/// Throws BadInput if it cannot be used.
void checkTemplate(const std::filesystem::path& file);

} // namespace npuscope
