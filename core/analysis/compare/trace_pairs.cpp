#include "core/analysis/compare/trace_pairs.h"

#include "core/analysis/application/application.h"

namespace npuscope {

bool isFailedTrace(const Result& result)
{
    return result.application && result.status != RunStatus::Running && result.application->frames.empty();
}

bool isFinishedTrace(const ResultPtr& result)
{
    return result && result->application && result->status != RunStatus::Running && !result->isReplay
        && !result->application->frames.empty();
}

ResultPtr earlierTrace(const Result& trace, const Results& results)
{
    ResultPtr earlier;
    for (const auto& other : results) {
        if (isFinishedTrace(other) && other->name == trace.name && other->target == trace.target
            && other->started < trace.started && (!earlier || other->started >= earlier->started))
            earlier = other;
    }
    return earlier;
}

std::optional<Comparison> beforeAndAfter(const ResultPtr& trace, const ResultPtr& pinned, const Results& results)
{
    if (!isFinishedTrace(trace))
        return std::nullopt;
    const auto baseline = isFinishedTrace(pinned) && pinned->id != trace->id ? pinned : earlierTrace(*trace, results);
    if (!baseline)
        return std::nullopt;
    return compare(baseline, trace);
}

} // namespace npuscope
