#include "core/analysis/result.h"

#include <algorithm>
#include <array>

namespace npuscope {

std::string_view statusName(RunStatus status)
{
    constexpr std::array names{"running", "complete", "partial", "failed"};
    return names.at(static_cast<std::size_t>(status));
}

std::string_view severityName(Severity severity)
{
    constexpr std::array names{"info", "warning", "error"};
    return names.at(static_cast<std::size_t>(severity));
}

std::string_view placementName(Placement placement)
{
    return placement == Placement::Npu ? "NPU" : "CPU";
}

Finding findingOf(const Problem& problem, Severity severity)
{
    return {problem.code, severity, problem.message()};
}

const Value& Result::headlineTime() const
{
    const auto& wall = metrics["wall_time_mean"];
    return wall || !metrics["npu_time"] ? wall : metrics["npu_time"];
}

Origin Result::origin() const
{
    if (headlineTime())
        return headlineTime().origin();
    return source == RunSource::Estimate ? Origin::Estimated
        : source == RunSource::Report    ? Origin::Entered
                                         : Origin::Measured;
}

const Finding* Result::finding(std::string_view findingId) const
{
    const auto found = std::ranges::find(findings, findingId, &Finding::id);
    return found == findings.end() ? nullptr : &*found;
}

} // namespace npuscope
