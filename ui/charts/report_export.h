#pragma once

#include "core/writers/html/page.h"
#include "core/writers/report.h"
#include "ui/charts/theme.h"

#include <filesystem>

namespace npuscope {

struct ReportFormat {
    std::string id;
    std::string label;
    std::string extension;
    /// It is no text, and so not for a terminal.
    bool isBinary = false;
};

/// The first is the default.
const std::vector<ReportFormat>& reportFormats();

struct ReportLook {
    Theme theme = Theme::light();
    /// Pictures in place of a deck's native charts.
    bool prefersPictures = false;
    /// A .potx or .pptx whose look a PowerPoint deck takes, in place of the theme; empty for none.
    std::filesystem::path templateFile;
};

PageStyle pageStyleOf(const Theme& theme);

/// The file's bytes. Throws Failure.
std::string writeReport(const Report& report, const std::string& format, const ReportLook& look = {});

} // namespace npuscope
