#include "core/analysis/model/contract_metrics.h"

#include "core/accelerators/accelerator.h"

namespace npuscope {
namespace {

std::string whyNoNpu(Placement placement)
{
    return placement == Placement::Delegate ? "it is not known whether the delegate drives an NPU"
                                            : "the model did not run on an NPU";
}

std::string whyNotGiven(const Result& result, const char* onBoard)
{
    if (result.source == RunSource::Board)
        return onBoard;
    if (result.source == RunSource::Estimate && !result.estimatorName.empty())
        return result.estimatorName + " does not estimate it";
    return "the file does not give it";
}

std::string whyNoNpuMetric(std::string_view name, const Result& result, const Run& run)
{
    if (result.placement != Placement::Npu)
        return whyNoNpu(result.placement);
    if (auto reason = recordOf(run).whyMissing(name, run); !reason.empty())
        return reason;
    return whyNotGiven(result, "this accelerator does not report it");
}

} // namespace

void addContractMetrics(Result& result, const Run& run, const std::string& commonReason)
{
    const auto add = [&](std::string_view name, const std::string& reason) {
        result.metrics.set(name, Value::unavailable(commonReason.empty() ? reason : commonReason));
    };
    for (const auto name :
         {metric::samples, metric::wallTimeMean, metric::wallTimeStddev, metric::wallTimeP50, metric::wallTimeP95,
          metric::wallTimeMin, metric::wallTimeMax, metric::loadTime, metric::firstInferenceTime})
        add(name, whyNotGiven(result, "the latency pass gave no result"));
    for (const auto name : {metric::npuTotalCycles, metric::npuActiveCycles, metric::npuIdleCycles,
                            metric::axi0ReadBeats, metric::axi1ReadBeats, metric::axi0WrittenBeats,
                            metric::axi1WrittenBeats, metric::macCount, metric::layerCycleSum})
        add(name, whyNoNpuMetric(name, result, run));
    add(metric::totalCycles, "there is no compiler's estimate");
    result.metrics.set(metric::npuClock,
                       result.placement == Placement::Npu ? run.board.npuClockHz
                                                          : Value::unavailable(whyNoNpu(result.placement)));
}

} // namespace npuscope
