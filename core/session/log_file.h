#pragma once

#include "core/readers/importer.h"
#include "core/store/line_pieces.h"

/// The logs that grow to hundreds of megabytes, which are read in pieces.
namespace npuscope {

struct LogKind {
    /// What reads it in pieces; null for a text that has to be read whole to tell what it is.
    const Importer* importer = nullptr;
    /// It is long, and nothing in it is recognised.
    bool isUnknown = false;
};

/// Reads only as far as it takes. Throws BadInput, also for a stream whose start is of no known kind.
LogKind skimLog(InputFile& file);

struct LogRequest {
    const Importer* importer = nullptr;
    std::string name;
    /// The log's other stream.
    std::string companion;
    /// Where to store the run as it is read.
    std::optional<Path> runsFolder;
    std::size_t pieceBytes = LinePieces::usualBytes;
};

struct ImportedLog {
    Run run;
    /// Empty without a `runsFolder`.
    Path runFile;
};

/// Nothing if the text turns out to hold another tool's output too, so that only all of it tells what it is. Throws
/// Failure. Either way no run file is left.
std::optional<ImportedLog> importLogFile(InputFile& file, const LogRequest& request);

} // namespace npuscope
