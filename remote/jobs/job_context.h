#pragma once

#include "core/analysis/result.h"
#include "core/events/limits.h"
#include "core/store/files.h"

#include <functional>
#include <stop_token>

namespace npuscope {

struct Progress {
    /// What is being done; it stays the same while `detail` counts up.
    std::string step;
    std::string detail;
    /// From 0 to 1, where that is known.
    std::optional<double> fraction;
};

/// How a job reports, and is stopped. The callbacks run on the job's thread.
struct JobContext {
    std::stop_token stop;
    std::function<void(const Progress&)> onProgress = [](const Progress&) {};
    /// Snapshots of a run while it is recorded, about one every 40 ms, and then the final one.
    std::function<void(const ResultPtr&, const Path& runFile)> onResult = [](const ResultPtr&, const Path&) {};
    /// Whether TI's demo may be stopped until the job ends.
    std::function<bool()> mayStopDemo = [] { return false; };
    /// A run that would have more samples, calls or tracer records than this carries on in a new file.
    std::size_t samplesInOneFile = limits::samples;
};

} // namespace npuscope
