#include "core/analysis/compare/prediction_checks.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace npuscope {
namespace {

bool isMeasuredOnNpu(const Result& result)
{
    const auto& time = result.metrics[metric::wallTimeMean];
    return result.status == RunStatus::Complete && !result.isReplay && result.placement == Placement::Npu && time
        && time.origin() == Origin::Measured && result.model && !result.model->hash.empty();
}

bool isEstimateOf(const Result& estimate, const Result& measured)
{
    if (!estimate.isPredicted() || !estimate.model || estimate.npu.id != measured.npu.id)
        return false;
    if (estimate.model->hash == measured.model->hash || haveSameStreams(*estimate.model, *measured.model))
        return true;
    // The board's own Vela makes another file of the same model, and that is what the estimate stood in for.
    const auto& one = estimate.settings.vela;
    const auto& other = measured.settings.vela;
    return estimate.sourceModel && measured.sourceModel && !estimate.sourceModel->hash.empty()
        && estimate.sourceModel->hash == measured.sourceModel->hash && one.usesRegor == other.usesRegor
        && one.optimisesForSize == other.optimisesForSize && one.cacheBytes == other.cacheBytes;
}

} // namespace

bool PredictionCheck::isInRange() const
{
    const double time = measuredTime().orZero();
    return time >= predicted->metrics[metric::predictedWallTimeLow].orZero()
        && (isFloor() || time <= predicted->metrics[metric::predictedWallTimeHigh].orZero());
}

std::vector<PredictionCheck> checkPredictions(const Results& results)
{
    auto newestFirst = results;
    std::ranges::stable_sort(newestFirst, std::greater(), &Result::started);
    std::vector<PredictionCheck> checks;
    std::set<std::pair<std::string, std::string>> seen;
    for (const auto& measured : newestFirst) {
        if (!isMeasuredOnNpu(*measured) || !seen.emplace(measured->target, measured->model->hash).second)
            continue;
        const auto estimate =
            std::ranges::find_if(newestFirst, [&](const ResultPtr& other) { return isEstimateOf(*other, *measured); });
        if (PredictionCheck check{measured, estimate == newestFirst.end() ? measured : *estimate}; check.error())
            checks.push_back(std::move(check));
    }
    std::ranges::stable_sort(checks, {}, [](const PredictionCheck& check) { return check.measured->name; });
    return checks;
}

Value meanPredictionError(const std::vector<PredictionCheck>& checks)
{
    double sum = 0;
    double count = 0;
    for (const auto& check : checks) {
        if (check.isFloor())
            continue;
        sum += std::abs(check.error().orZero());
        ++count;
    }
    return count > 0 ? Value(sum / count, Origin::Estimated) : Value::unavailable("every prediction is a floor");
}

} // namespace npuscope
