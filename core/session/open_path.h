#pragma once

#include "core/readers/importer.h"
#include "core/run/run.h"
#include "core/store/files.h"

namespace npuscope {

struct OpenedRun {
    Path file;
    Run run;
    /// What to store in a workspace. Empty when `file` is a run file already, and for a log that is read in pieces,
    /// which only `OpenOptions::runsFolder` stores.
    RunEvents importedEvents;
    /// The run file that such a log was stored as.
    Path storedAs;
    /// `run` has only its id, name, source, target and start, because the rest was not wanted.
    bool isPassedOver = false;
};

struct OpenOptions {
    /// Run files of any other model are passed over.
    std::optional<std::string> model;
    /// A log that is read in pieces is stored here meanwhile.
    std::optional<Path> runsFolder;
};

struct Opened {
    std::vector<OpenedRun> runs;
    std::vector<Path> models;
    /// Files that should have opened and did not. Each cause names its file.
    std::vector<Problem> problems;
};

/// Opens files and folders, telling each file by its content. In a folder, files of no known kind are passed over.
Opened openPaths(const std::vector<Path>& paths, const SuppliedFacts& supplied = {}, const OpenOptions& options = {});

/// The other half of a log whose two streams were saved as NAME.stdout and NAME.stderr, or .out and .err.
std::optional<Path> otherStream(Path path);

/// A run that holds only what the model file itself tells. Throws BadInput.
Run describeModelFile(const Path& path);

} // namespace npuscope
