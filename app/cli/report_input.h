#pragma once

#include "app/cli/arguments.h"
#include "core/analysis/application/chosen_frame.h"
#include "core/writers/report.h"

namespace npuscope::cli {

struct Input {
    Report report;
    /// The report's frame, or if it has none, one call of each model that it lists.
    FrameTime chartedFrame;
    FrameChoice frameChoice;
    /// Some file could not be read; the others are in the report.
    bool hadProblems = false;
};

const std::vector<Option>& inputOptions();
/// Throws BadInput.
FrameDescription readFrameFile(const std::string& file);
/// Throws BadInput if `--output` names a file that the operands or the input options read.
void checkOutput(const Arguments& arguments);
/// Opens the paths that `report` and `chart` are given. There is at least one result, or it throws BadInput.
Input readInput(const Arguments& arguments);

} // namespace npuscope::cli
