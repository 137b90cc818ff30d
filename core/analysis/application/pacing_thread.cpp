#include "core/analysis/application/pacing_thread.h"

#include "core/analysis/model/latency.h"

#include <cmath>

namespace npuscope {

std::optional<PacingCall> findPacingCall(const ApplicationProfile& profile)
{
    constexpr double leastBusyShare = 0.8;
    constexpr double mostCallsOutOfStep = 0.1;
    if (profile.frames.empty())
        return std::nullopt;
    const auto frames = static_cast<double>(profile.frames.size());
    const double length =
        static_cast<double>(profile.frames.back().end() - profile.frames.front().start) / nanosecondsPerMillisecond;
    for (const auto& total : profile.totals) {
        const auto& callee = profile.log.callees[total.callee];
        const bool isModel = callee.kind == CallKind::Model;
        if (total.thread == profile.frameThread || (!isModel && callee.kind != CallKind::Capture)
            || total.time < leastBusyShare * length || std::abs(total.calls / frames - 1) > mostCallsOutOfStep)
            continue;
        return PacingCall{isModel ? profile.stages[profile.stageOfCallee[total.callee]].name : callee.name,
                          profile.threadName(total.thread), total.time / total.calls};
    }
    return std::nullopt;
}

} // namespace npuscope
