#pragma once

#include "core/session/open_path.h"
#include "core/store/input_file.h"

#include <functional>

namespace npuscope {

struct ToolOutputRequest {
    /// A log that is read in pieces is stored here meanwhile.
    std::optional<Path> runsFolder;
    /// Called when the log's other stream is read with it, so that the caller does not open that file again.
    std::function<void(const Path&)> onOtherStream;
    std::function<void(OpenedRun)> onRun;
};

/// Makes runs of another tool's log or report. A log that may be large is read in pieces; any other text is read
/// whole. Returns false when no importer recognises the text. Throws Failure.
bool importToolOutput(InputFile& file, const ToolOutputRequest& request);

} // namespace npuscope
