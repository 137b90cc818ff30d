#pragma once

#include "core/analysis/frame.h"
#include "core/figures/table.h"

namespace npuscope {

struct Report {
    Results results;
    std::optional<FrameTime> frame;
    /// That frame after supposed changes.
    std::optional<FrameTime> whatIf;
    /// How many layers a report for people lists.
    std::size_t top = 12;
};

std::string writeText(const Report& report);
/// Schema 1; see docs/command-line.md.
std::string writeJson(const Report& report);
/// One row for each number, with its unit and origin, and one for each finding.
std::string writeCsv(const Report& report);
/// MLIA's standardized output, version 1.3.0. Throws BadInput for results of more than one model.
std::string writeMlia(const Report& report);

/// Columns lined up for a terminal, each line indented by two spaces.
std::string alignedText(const Table& table);
/// Tab-separated, for pasting into a spreadsheet.
std::string clipboardText(const Table& table);

} // namespace npuscope
