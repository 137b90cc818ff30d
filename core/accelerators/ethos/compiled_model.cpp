#include "core/accelerators/ethos/compiled_model.h"

#include "core/accelerators/ethos/command_stream.h"
#include "core/events/failure.h"

namespace npuscope {
namespace {

/// Positions among the inputs of an `ethos-u` operator. The two Vela cores name them differently.
enum EthosInput { commandStreamInput, weightsInput, arenaInput, sramInput };

std::string velaVersionOf(const CustomContent& content)
{
    if (const auto entry = content.metadata.find("vela_version"); entry != content.metadata.end())
        return std::string(entry->second);
    // Older files have it only here, as in "Vela 3.8.0 Optimised".
    const auto& description = content.description;
    const std::string prefix = "Vela ";
    const auto end = description.find(" Optimised");
    const bool hasVersion = description.starts_with(prefix) && end != std::string::npos && end > prefix.size();
    return hasVersion ? description.substr(prefix.size(), end - prefix.size()) : "";
}

int lengthOf(const CustomInput& input)
{
    return input.shape.empty() ? 0 : input.shape.front();
}

Value countMacs(const ModelInfo& compiled)
{
    try {
        double macs = 0;
        for (const auto& partition : compiled.partitions)
            macs += static_cast<double>(decodeCommandStream(partition.payload).macs());
        return Value::measured(macs);
    } catch (const BadInput& failure) {
        return Value::unavailable(failure.problem().cause);
    }
}

} // namespace

bool readVelaContent(const CustomContent& content, ModelInfo& model)
{
    model.velaVersion = velaVersionOf(content);
    for (const auto& [node, type, inputs] : content.operators) {
        if (type != "ethos-u")
            continue;
        if (inputs.size() <= sramInput)
            return false;
        model.partitions.push_back({.node = node,
                                    .payload = std::string(inputs[commandStreamInput].data),
                                    .weightBytes = lengthOf(inputs[weightsInput]),
                                    .arenaBytes = lengthOf(inputs[arenaInput]),
                                    .sramBytes = lengthOf(inputs[sramInput])});
    }
    return true;
}

std::string npuIdOf(const ModelInfo& compiled)
{
    try {
        return readNpuConfig(compiled.partitions.at(0).payload).name();
    } catch (const BadInput&) {
        return {};
    }
}

Metrics compiledModelMetrics(const ModelInfo& compiled)
{
    const auto largest = [&](std::int64_t NpuPartition::*size) {
        return Value::measured(static_cast<double>(largestOf(compiled, size)));
    };
    Metrics metrics;
    metrics.set(metric::modelWeightMemory, largest(&NpuPartition::weightBytes));
    metrics.set(metric::arenaSize, largest(&NpuPartition::arenaBytes));
    metrics.set(metric::sramUsage, largest(&NpuPartition::sramBytes));
    metrics.set(metric::macCount, countMacs(compiled));
    return metrics;
}

} // namespace npuscope
