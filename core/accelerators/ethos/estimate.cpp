#include "core/accelerators/ethos/estimate.h"

#include "core/accelerators/ethos/delegated_work.h"
#include "core/accelerators/ethos/pmu_events.h"
#include "core/accelerators/ethos/state.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

/// How the names of Vela's figures for that memory begin; empty where it is not known.
std::string areaBehindAxi1(const Result& result)
{
    if (result.npu.externalMemory == ExternalMemory::Ddr)
        return "dram_";
    if (result.npu.externalMemory == ExternalMemory::Unknown)
        return {};
    return result.metrics[metric::onChipFlashAccessCycles].orZero() > 0 ? "on_chip_flash_" : "off_chip_flash_";
}

/// Restates Vela's bytes as the beats that a counter would give, or as they are where the beat is not known.
void takeTraffic(Result& result, const std::string& area, const std::string& direction, int event, MetricName bytesName)
{
    auto& metrics = result.metrics;
    const auto bytes =
        metrics[area + "feature_map_" + direction + "_bytes"] + metrics[area + "weight_" + direction + "_bytes"];
    if (!bytes)
        return;
    if (result.npu.beatBytes)
        metrics.set(pmu::metricName(event), bytes / result.npu.beatBytes.asConversionFactor());
    else
        metrics.set(bytesName, bytes);
}

bool hasFloat(const std::vector<TensorInfo>& tensors)
{
    return std::ranges::any_of(tensors, [](const TensorInfo& tensor) { return tensor.type.starts_with("float"); });
}

/// The Python core says only that a tensor is not quantised, which holds for plain integers too.
bool isLeftForBeingFloat(const CpuOperator& op, bool mayHoldFloats)
{
    const auto reasons = lowered(joined(op.reasons, " "));
    return contains(reasons, "float") || (mayHoldFloats && contains(reasons, "quantization parameters"));
}

} // namespace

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
    if (summary && !isAllLeftToTheCpu(run)) {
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
    takeTraffic(result, "sram_", "read", pmu::axi0Read, metric::axi0ReadBytes);
    takeTraffic(result, "sram_", "write", pmu::axi0Write, metric::axi0WriteBytes);
    if (const auto area = areaBehindAxi1(result); !area.empty()) {
        takeTraffic(result, area, "read", pmu::axi1Read, metric::axi1ReadBytes);
        takeTraffic(result, area, "write", pmu::axi1Write, metric::axi1WriteBytes);
    }
    if (!metrics[metric::macCount] && metrics[metric::nnMacs])
        metrics.set(metric::macCount, metrics[metric::nnMacs]);
}

std::vector<CpuOperator> cpuOperatorsOf(const Run& run)
{
    auto told = ethosState(run).compilation.console.empty() ? ethosState(run).cpuOperators
                                                            : readVelaWarnings(ethosState(run).compilation.console);
    if (!run.model || run.model->nodes.empty() || (!run.model->isCompiled() && !ethosState(run).compilation.summary))
        return told;
    // The file and the delegate are the authority on what stays; the console only adds the reasons.
    const auto takenByDelegate = delegatedWorkOf(run).compiledByDelegate();
    std::vector<CpuOperator> operators;
    for (std::size_t index = 0; index < run.model->nodes.size(); ++index) {
        if (run.model->runsOnNpu(static_cast<int>(index))
            || std::ranges::count(takenByDelegate, static_cast<int>(index)) > 0)
            continue;
        const auto& node = run.model->nodes[index];
        const auto warning = std::ranges::find(told, node.name, &CpuOperator::name);
        operators.push_back(
            {node.type, node.name, warning == told.end() ? std::vector<std::string>{} : warning->reasons});
    }
    return operators;
}

bool isAllLeftToTheCpu(const Run& run)
{
    const auto& compilation = ethosState(run).compilation;
    if (!compilation.summary || (run.model && run.model->isCompiled()))
        return false;
    const auto& metrics = compilation.summary->metrics;
    return metrics[metric::totalCycles] && *metrics[metric::totalCycles] == 0
        && metrics[metric::npuOperators].orZero() == 0
        && std::ranges::all_of(compilation.estimates.rows, &VelaRow::isOnCpu);
}

Problem nothingForTheNpu(const std::string& name, const ModelInfo* model, const std::vector<CpuOperator>& operators)
{
    const auto has = [&](const char* type) { return std::ranges::count(operators, type, &CpuOperator::type) > 0; };
    const bool takesIntegers = model && !model->inputs.empty() && !hasFloat(model->inputs);
    const bool mayHoldFloats = !takesIntegers || hasFloat(model->outputs) || has("DEQUANTIZE");
    std::set<std::string> inFloat;
    for (const auto& op : operators) {
        if (isLeftForBeingFloat(op, mayHoldFloats) && !op.type.ends_with("QUANTIZE"))
            inFloat.insert(op.type);
    }
    if (inFloat.empty())
        return {finding::nothingOffloaded, "Vela left every operator of " + name + " to the CPU.",
                "See its reasons, and replace those operators."};
    if (!has("DEQUANTIZE") || (!takesIntegers && !has("QUANTIZE")))
        return {"float-model",
                name + " is a float model, and the Ethos-U runs only integers, so Vela left all of it to the CPU.",
                "Convert it with full int8 quantisation."};
    const bool isInt8 = takesIntegers && model->inputs.front().type == "int8";
    return {finding::nothingOffloaded,
            fmt::format("{} is {} model whose {} {} in float. The Ethos-U runs only integers, so Vela left all of it "
                        "to the CPU.",
                        name, isInt8 ? "an int8" : "a quantised", fmt::join(inFloat, ", "),
                        inFloat.size() == 1 ? "is" : "are"),
            "Convert it again with only int8 operators allowed, or replace those in float."};
}

} // namespace npuscope
