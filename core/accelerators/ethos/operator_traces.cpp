#include "core/accelerators/ethos/operator_traces.h"

#include "core/accelerators/ethos/state.h"

#include <algorithm>

namespace npuscope {
namespace {

/// Where traces pile up, an operator that leaves no record prints just what the one before it did.
bool addsNothing(std::span<const TraceRecord> printed, std::span<const TraceRecord> before)
{
    return std::ranges::equal(printed, before, [](const TraceRecord& left, const TraceRecord& right) {
        return left.cycles == right.cycles && left.qread == right.qread;
    });
}

void addInference(std::vector<OperatorTraces>& operators, const NpuInferences& pass, NpuInference inference)
{
    for (std::size_t index = 0; index < inference.size(); ++index) {
        const auto& reading = inference[index];
        auto& own = operators[index];
        own.cycles.push_back(static_cast<double>(reading.cycles));
        own.hasOverflowed |= reading.traceOverflowed;
        const auto printed = pass.traceOf(reading);
        const bool isInherited = index > 0 && reading.cycles != inference[index - 1].cycles
            && addsNothing(printed, pass.traceOf(inference[index - 1]));
        if (const auto trace = ownTrace(printed, reading.cycles); !trace.records.empty() && !isInherited)
            own.traces.push_back(trace);
    }
}

} // namespace

std::vector<OperatorTraces> tracesByOperator(const Run& run, std::size_t readings)
{
    const auto isUsable = [](const NpuReading& reading) { return reading.isTraced && reading.cycles > 0; };
    std::vector<OperatorTraces> operators;
    for (const auto& pass : ethosState(run).passes) {
        if (!pass.inferences.hasTraces())
            continue;
        for (const auto inference : pass.inferences) {
            if ((readings > 0 && inference.size() != readings) || !std::ranges::all_of(inference, isUsable))
                continue;
            readings = inference.size();
            operators.resize(readings);
            addInference(operators, pass.inferences, inference);
        }
    }
    return operators;
}

} // namespace npuscope
