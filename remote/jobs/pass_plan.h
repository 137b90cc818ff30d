#pragma once

#include "core/run/settings.h"

namespace npuscope {

enum class Accelerator { None, EthosU, Tidl, Other };

/// What one worker process is to do.
struct PlannedPass {
    std::string kind;
    std::int64_t runs = 0;
    std::optional<double> seconds;
    std::vector<int> events;
};

/// The processes that carry out `settings`, in order.
///
/// Latency comes first, for the quickest first result, unless it goes on until stopped. With a delegate there is
/// always a pass that shows whether the accelerator really did the work, even if none was asked for.
std::vector<PlannedPass> planPasses(const RunSettings& settings, Accelerator accelerator);

/// The options of NXP's delegate for a pass. `traceRecords` is the size of the trace buffer.
Json ethosDelegateOptions(const PlannedPass& pass, std::size_t traceRecords);

} // namespace npuscope
