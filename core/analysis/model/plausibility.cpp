#include "core/analysis/model/plausibility.h"

#include "core/analysis/model/layer_tree.h"
#include "core/analysis/model/utilization.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// What some parts add up to, and what they should.
struct Balance {
    double parts = 0;
    double whole = 0;
    bool isInCycles = false;

    bool misses() const { return std::abs(parts - whole) > std::max(0.01 * whole, isInCycles ? 0.5 : 0); }

    std::string amount(double size) const
    {
        return isInCycles ? formatNumber(size) + " cycles" : formatBrief(size) + " ms";
    }

    /// "add up to 90 cycles, 10 cycles (10.0 %) less than the total of 100 cycles"
    std::string describe(std::string_view wholeName) const
    {
        const double miss = std::abs(parts - whole);
        return fmt::format("add up to {}, which is {}{} {} than {} of {}", amount(parts), amount(miss),
                           whole > 0 ? " (" + formatNumber(miss / whole * 100, 1) + " %)" : "",
                           parts > whole ? "more" : "less", wholeName, amount(whole));
    }
};

const char* explainMiss(const Balance& balance)
{
    if (balance.parts > balance.whole)
        return "Some may overlap or be counted twice, so shares are of their sum.";
    if (balance.isInCycles)
        return "The source lists no layer for the rest, which is shown as not attributed.";
    return "The rest, shown as not attributed, is the runtime's and the profiler's own time, or nodes that the file "
           "lacks.";
}

void checkRemainder(Result& result, const Layer& remainder)
{
    const bool isInCycles = remainder.metrics.find(metric::opCycles) != nullptr;
    const auto measure = isInCycles ? metric::opCycles : metric::time;
    const auto& parent = result.layers[remainder.parent];
    const auto& whole = parent.metrics[measure];
    const double rest = remainder.metrics[measure].orZero();
    if (!whole || (rest >= 0 && !remainder.isGap))
        return;
    // Parts that were timed in passes of their own have been warned of, with the cause.
    const bool isOfModel = parent.level == Layer::Level::Model;
    if (!isInCycles && result.finding(isOfModel ? finding::layersExceedModel : finding::layersExceedNode))
        return;
    if (const Balance balance{*whole - rest, *whole, isInCycles}; balance.misses())
        result.findings.push_back(
            {finding::layersMissTotal, Severity::Warning,
             fmt::format("The {}{} {}. {}", isOfModel && !isInCycles ? "nodes" : "layers",
                         isOfModel ? "" : " of " + parent.name, balance.describe("the total"), explainMiss(balance))});
}

/// Sampled layers come from other inferences than the NPU's total does.
void checkSampledCycles(Result& result)
{
    Value sampled = Value::zero();
    for (const auto& layer : result.layers) {
        if (layer.level == Layer::Level::Node && layer.metrics[metric::opCycles])
            sampled = sampled + layer.metrics[metric::opCycles];
    }
    const auto& total = result.metrics[metric::npuTotalCycles];
    if (!total || sampled.origin() != Origin::Sampled)
        return;
    if (const Balance balance{*sampled, *total, true}; balance.misses())
        result.findings.push_back(
            {finding::layersMissTotal, Severity::Warning,
             fmt::format("The traced layers and their set-up {}. Tracing changed the NPU's pace, or did not cover all "
                         "of its work, so read their shares rather than their cycles.",
                         balance.describe("the counter's mean"))});
}

std::string describeFigures(const std::vector<ImpossibleFigure>& figures)
{
    std::vector<std::string> parts;
    parts.reserve(figures.size());
    for (const auto& figure : figures)
        parts.push_back(fmt::format("{} is {} %", figure.name, formatNumber(figure.percent, 1)));
    return joined(parts, " and ");
}

const char* likelyCausesForModel(const Result& result)
{
    if (result.source == RunSource::Estimate)
        return "The estimate is probably for another size of NPU or another memory system, or its cycles leave out "
               "some of the work.";
    return "The cycles may be those of another model, of only part of this one, or of another size of NPU. Or the "
           "counters were set to other events, or the memory is faster than its stated peak.";
}

const char* likelyCausesForLayer(const Layer& layer)
{
    if (layer.metrics[metric::opCycles].origin() == Origin::Sampled)
        return "The trace probably gave some of its cycles to a neighbour, or its data was fetched while earlier "
               "layers ran.";
    return "Its MACs or bytes are probably counted for work that the NPU skips, or for another size of NPU.";
}

void checkLayersArePossible(Result& result)
{
    const Layer* heaviest = nullptr;
    std::size_t count = 0;
    for (const auto index : rankedParts(result.layers)) {
        const auto& layer = result.layers[index];
        if (!impossibleFigures(layer.metrics, result.npu).empty() && count++ == 0)
            heaviest = &layer;
    }
    if (!heaviest)
        return;
    result.findings.push_back(
        {finding::impossibleFigure, Severity::Warning,
         fmt::format("In layer {}, {}, which cannot be.{} {} No limit is named for such a layer.", heaviest->label,
                     describeFigures(impossibleFigures(heaviest->metrics, result.npu)),
                     count > 1 ? " Use is over 100 % in " + formatCounted(count - 1, "more layer") + "." : "",
                     likelyCausesForLayer(*heaviest))});
}

} // namespace

void checkPartsAddUp(Result& result)
{
    for (const auto& layer : result.layers) {
        if (layer.level == Layer::Level::Remainder)
            checkRemainder(result, layer);
    }
    checkSampledCycles(result);
}

void checkFiguresArePossible(Result& result)
{
    const auto figures = impossibleFigures(result.metrics, result.npu);
    if (figures.empty()) {
        checkLayersArePossible(result);
        return;
    }
    for (auto& layer : result.layers)
        layer.limit = Limit::Unknown;
    result.findings.push_back({finding::impossibleFigure, Severity::Warning,
                               fmt::format("The model's {}, which cannot be. {} So no limit is named, and no advice "
                                           "rests on these figures.",
                                           describeFigures(figures), likelyCausesForModel(result))});
}

bool hasImpossibleFigure(const Result& result)
{
    return !impossibleFigures(result.metrics, result.npu).empty();
}

} // namespace npuscope
