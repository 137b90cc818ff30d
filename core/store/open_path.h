#pragma once

#include "core/readers/import.h"
#include "core/run/run.h"
#include "core/store/files.h"

namespace npuscope {

struct OpenedRun {
    Path file;
    Run run;
    /// What to store in a workspace; empty when `file` is a run file already.
    RunEvents importedEvents;
};

struct Opened {
    std::vector<OpenedRun> runs;
    std::vector<Path> models;
    /// Files that should have opened and did not. Each cause names its file.
    std::vector<Problem> problems;
};

/// Opens files and folders, telling each file by its content. In a folder, files of no known kind are passed over.
Opened openPaths(const std::vector<Path>& paths, const Stated& stated = {});

/// A run that holds only what the model file itself tells. Throws BadInput.
Run describeModelFile(const Path& path);

} // namespace npuscope
