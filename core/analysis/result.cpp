#include "core/analysis/result.h"

#include <algorithm>
#include <array>
#include <set>

namespace npuscope {

std::string_view statusName(RunStatus status)
{
    constexpr std::array names{"running", "complete", "partial", "failed"};
    return names.at(static_cast<std::size_t>(status));
}

std::string_view placementName(Placement placement)
{
    constexpr std::array names{"NPU", "CPU", "GPU", "delegate"};
    return names.at(static_cast<std::size_t>(placement));
}

std::string limitName(Limit limit)
{
    constexpr std::array names{"", "compute-bound", "DDR-bound", "SRAM-bound", "flash-bound", "under-used"};
    return names.at(static_cast<std::size_t>(limit));
}

MetricName Result::headlineMetric() const
{
    if (isPredicted())
        return metric::predictedWallTime;
    return metrics[metric::wallTimeMean] || !metrics[metric::npuTime] ? metric::wallTimeMean : metric::npuTime;
}

Origin Result::origin() const
{
    if (const auto& figure = headlineTime() ? headlineTime() : metrics[metric::npuTotalCycles])
        return figure.origin();
    if (source == RunSource::Estimate)
        return Origin::Estimated;
    return source == RunSource::Report ? Origin::Entered : Origin::Measured;
}

const Finding* Result::finding(FindingId findingId) const
{
    const auto found = std::ranges::find(findings, std::string_view(findingId), &Finding::id);
    return found == findings.end() ? nullptr : &*found;
}

Results withoutVariants(Results results)
{
    std::set<std::string> namesAndIds;
    for (const auto& result : results) {
        if (!result->variant)
            namesAndIds.insert({result->name, result->id});
    }
    std::erase_if(results, [&](const ResultPtr& result) {
        const auto& variant = result->variant;
        return variant && (namesAndIds.contains(variant->model) || namesAndIds.contains(variant->originalRun));
    });
    return results;
}

Results modelResults(Results results)
{
    std::erase_if(results, [](const ResultPtr& result) { return !result->isOfModel(); });
    return withoutVariants(std::move(results));
}

} // namespace npuscope
