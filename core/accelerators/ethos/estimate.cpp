#include "core/accelerators/ethos/estimate.h"

#include "core/accelerators/ethos/pmu_events.h"
#include "core/accelerators/ethos/state.h"

#include <algorithm>

namespace npuscope {

std::string Compilation::describe() const
{
    if (!summary)
        return {};
    return "Vela " + (version.empty() ? "" : version + " ")
        + (estimates.core.empty() ? "(core not known)" : "(" + estimates.core + " core)");
}

void addEstimate(Result& result, const Run& run)
{
    auto& metrics = result.metrics;
    const auto& summary = ethosState(run).compilation.summary;
    const bool isMeasured = run.source == RunSource::Board || run.source == RunSource::Log;
    if (summary && summary->metrics[metric::totalCycles].orZero() > 0) {
        for (const auto& metric : summary->metrics) {
            if (!isMeasured || metric.name == metric::totalCycles)
                metrics.set(metric);
        }
    }
    if (isMeasured || metrics[metric::npuTotalCycles] || !metrics[metric::totalCycles])
        return;

    metrics.set(metric::npuTotalCycles, metrics[metric::totalCycles]);
    if (metrics[metric::inferenceTime])
        metrics.set(metric::npuTime, metrics[metric::inferenceTime]);
    const auto takeBeats = [&](int event, const std::string& area, const std::string& direction) {
        const auto bytes =
            metrics[area + "_feature_map_" + direction + "_bytes"] + metrics[area + "_weight_" + direction + "_bytes"];
        if (bytes && result.npu.ddrBytesPerCycle)
            metrics.set(pmu::metricName(event), bytes / result.npu.beatBytes.asConversionFactor());
    };
    takeBeats(pmu::axi0Read, "sram", "read");
    takeBeats(pmu::axi0Write, "sram", "write");
    takeBeats(pmu::axi1Read, "dram", "read");
    takeBeats(pmu::axi1Write, "dram", "write");
    if (!metrics[metric::macCount] && metrics[metric::nnMacs])
        metrics.set(metric::macCount, metrics[metric::nnMacs]);
}

std::vector<CpuOperator> cpuOperatorsOf(const Run& run)
{
    auto told = ethosState(run).compilation.console.empty() ? ethosState(run).cpuOperators
                                                            : readVelaWarnings(ethosState(run).compilation.console);
    if (!run.model || run.model->nodes.empty() || (!run.model->isCompiled() && !ethosState(run).compilation.summary))
        return told;
    // The file is the authority on what stays; the console only adds the reasons.
    std::vector<CpuOperator> operators;
    for (std::size_t index = 0; index < run.model->nodes.size(); ++index) {
        if (run.model->runsOnNpu(static_cast<int>(index)))
            continue;
        const auto& node = run.model->nodes[index];
        const auto warning = std::ranges::find(told, node.name, &CpuOperator::name);
        operators.push_back(
            {node.type, node.name, warning == told.end() ? std::vector<std::string>{} : warning->reasons});
    }
    return operators;
}

} // namespace npuscope
