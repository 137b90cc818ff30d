#include "core/accelerators/tidl/procedure_summary.h"

#include "core/analysis/model/layer_tree.h"
#include "core/run/metric_definitions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

/// "224x224", for a first input with its channels first or last.
std::string describeInputSize(const Result& result)
{
    const auto image =
        result.model && !result.model->inputs.empty() ? imageShapeOf(result.model->inputs[0].shape) : std::nullopt;
    return image ? fmt::format("{}x{}", image->height, image->width) : "";
}

std::string describeHeaviest(const Result& result)
{
    constexpr std::size_t count = 5;
    std::vector<std::string> names;
    for (const auto index : rankedParts(result.layers)) {
        if (const auto& layer = result.layers[index]; layer.level == Layer::Level::Layer && names.size() < count)
            names.push_back(
                fmt::format("{} ({} %)", layer.label, formatNumber(layer.metrics[metric::share].orZero(), 1)));
    }
    return names.empty() ? "" : "top layers: " + joined(names, ", ");
}

} // namespace

std::vector<std::string> procedureSummary(const Result& result)
{
    if (result.status == RunStatus::Failed)
        return {};
    const auto& metrics = result.metrics;
    const auto value = [&](MetricName name) {
        const auto* metric = metrics.find(name);
        return formatValue(metric ? *metric : Metric{.name = name});
    };
    const auto session = metrics[metric::wallTimeMean]
        ? fmt::format("session {} ms mean, {} ms p95 ({} fps ceiling)", value(metric::wallTimeMean),
                      value(metric::wallTimeP95), value(metric::inferencesPerSecond))
        : "";
    const auto& network = metrics[metric::networkCycles];
    const bool isNetworkTotal = network && *network == metrics[metric::npuTotalCycles].orZero();
    const std::string total = isNetworkTotal ? "C7x network total " : "C7x layer-cycle sum ";
    std::string cycles;
    if (metrics[metric::npuTime])
        cycles = total + value(metric::npuTime) + " ms";
    else if (metrics[metric::npuTotalCycles])
        cycles = total + value(metric::npuTotalCycles) + " cycles";
    const auto place = result.board.npu
        ? "on " + result.board.soc + (result.placement == Placement::Cpu ? ", Arm cores only" : "")
        : "";

    std::vector<std::string> measured;
    std::vector<std::string> notRun;
    for (const auto& [what, metric] : {std::pair{"model time", metric::wallTimeMean},
                                       {"layer cycles", metric::layerCycleSum},
                                       {"copy times", metric::copyInTime},
                                       {"DDR traffic", metric::systemDdrBytes},
                                       {"C7x load", metric::c7xLoad}})
        (metrics[metric] ? measured : notRun).emplace_back(what);
    notRun.insert(notRun.end(), {"pipeline", "accuracy"});
    return {joined({"Model", result.name, describeInputSize(result), place}, " ") + ": "
                + joined({session, cycles, describeHeaviest(result)}, " | "),
            "Measured: " + joined(measured, ", ") + ". Not run: " + joined(notRun, ", ") + "."};
}

} // namespace npuscope
