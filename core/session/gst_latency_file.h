#pragma once

#include "core/readers/importer.h"
#include "core/store/files.h"

namespace npuscope {

/// Reads a saved log of GStreamer's latency tracer without holding it in memory. Gives nothing for any other file, and
/// for a pipe, which could not be read a second time. Throws BadInput for a log without a whole record, or past a
/// limit.
std::optional<RunEvents> importTracerFile(const Path& path);

} // namespace npuscope
