#pragma once

#include "core/analysis/result.h"
#include "core/store/files.h"

namespace npuscope {

struct StoredResult {
    ResultPtr result;
    Path runFile;
};

struct Imported {
    std::vector<StoredResult> results;
    std::vector<Path> models;
    std::vector<Problem> problems;
    /// The files and folders that were read.
    std::vector<Path> sources;
};

/// Reads and analyses what `paths` hold, and writes nothing. A file that fails becomes a problem, and the rest opens.
Imported readPaths(const std::vector<Path>& paths);

/// The same, and copies each run into `runsFolder`. A run that is there already is read from there instead, since the
/// user may have added to it.
Imported importPaths(const std::vector<Path>& paths, const Path& runsFolder);

} // namespace npuscope
