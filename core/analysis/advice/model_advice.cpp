#include "core/analysis/advice/advice.h"
#include "core/analysis/model/headline.h"
#include "core/analysis/model/layer_tree.h"
#include "core/analysis/model/operator_types.h"
#include "core/analysis/model/plausibility.h"
#include "core/analysis/model/utilization.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

constexpr auto denseLayerRemedy =
    "A fully connected layer uses each weight once, so its time follows their number. Give these layers fewer units.";

/// Some of a model's layers, heaviest first.
struct LayerSet {
    std::vector<std::string> names;
    std::vector<int> layers;
    Value time = Value::zero();
    Value share = Value::zero();
    /// The compiler whose estimate the share is of, where the time is part of a prediction instead.
    std::string estimator;

    std::string describe() const
    {
        constexpr std::size_t mostNamed = 3;
        const auto named = joined(
            {names.begin(), names.begin() + static_cast<std::ptrdiff_t>(std::min(names.size(), mostNamed))}, ", ");
        auto whole = time ? "it (" + briefTime(time) + ")" : "it";
        if (!estimator.empty())
            whole = estimator + "'s estimate" + (time ? " (" + briefTime(time) + " of the predicted time)" : "");
        return fmt::format("{}{} take{} {} of {}.", named,
                           names.size() > mostNamed ? fmt::format(" and {} more", names.size() - mostNamed) : "",
                           names.size() == 1 ? "s" : "", briefShare(share), whole);
    }
};

class ModelAdviser {
public:
    ModelAdviser(const Result& result, double calls)
        : m_result(result)
        , m_metrics(result.metrics)
        , m_calls(calls)
    {
    }

    std::vector<Advice> list;

    /// Their layers are not blamed again for the use that they make of the NPU.
    void judgeOperatorTypes()
    {
        for (auto& advice : adviseOnOperatorTypes(m_result, m_calls)) {
            for (const int index : advice.layers)
                m_explained.insert(&m_result.layers[index]);
            list.push_back(std::move(advice));
        }
    }

    void judgePlacement()
    {
        const auto onCpu = layersWhere(
            [](const Layer& layer) { return layer.placement == Placement::Cpu && !layer.type.ends_with("QUANTIZE"); });
        if (m_result.placement == Placement::Cpu && m_result.board.npu && m_result.settings.useNpu
            && m_result.headlineTime())
            add(finding::cpuFallback, "runs on the CPU alone",
                "The board's accelerator took none of it, and it takes " + briefTime(m_result.headlineTime()) + ".",
                "Quantise it to 8 bits and compile it for this board.", m_result.headlineTime(), ViewKind::Overview);
        else if ((m_result.placement == Placement::Npu || m_result.placement == Placement::Gpu)
                 && onCpu.share.orZero() >= 10)
            add(finding::cpuFallback, "falls back to the CPU", onCpu.describe(), m_result.npu.fallbackRemedy,
                onCpu.time, ViewKind::Layers, onCpu.layers);
        if (const auto copies = m_metrics[metric::copyInTime] + m_metrics[metric::copyOutTime];
            (copies / m_result.headlineTime()).orZero() >= 0.1)
            add(finding::costlyCopies, "spends time copying tensors",
                fmt::format("Copying in and out takes {} of its {}.", briefTime(copies),
                            briefTime(m_result.headlineTime())),
                "Use shared-memory tensors, and compile with add_data_convert_ops 3.", copies, ViewKind::Layers);
    }

    void judgeEfficiency()
    {
        if (m_result.finding(finding::countersInconsistent) || hasImpossibleFigure(m_result))
            return;
        const auto underUsed = layersWhere([&](const Layer& layer) {
            return !m_explained.contains(&layer) && layer.metrics[metric::macCount].orZero() > 0
                && layer.metrics[metric::macUtilization] && *layer.metrics[metric::macUtilization] < 10
                && layer.limit != Limit::Ddr && layer.limit != Limit::Flash
                && impossibleFigures(layer.metrics, m_result.npu).empty();
        });
        const auto& use = m_metrics[metric::macUtilization];
        if (m_result.limit == Limit::Compute)
            add(finding::computeBound, "is compute-bound",
                fmt::format("It uses {} of the NPU's MACs.", briefShare(use)),
                "Only fewer MACs will help: a smaller input, or fewer channels.", {}, ViewKind::Efficiency);
        else if (use && *use < 20)
            add(finding::lowMacUse, "uses little of the NPU's arithmetic",
                fmt::format("MAC use is {}{}. {}", briefShare(use),
                            m_metrics[metric::npuBusyShare] ? ", although the NPU is busy "
                                    + briefShare(m_metrics[metric::npuBusyShare]) + " of the time"
                                                            : "",
                            underUsed.names.empty() ? "" : "Under 10 %: " + underUsed.describe()),
                isLedByDenseLayer()
                    ? denseLayerRemedy
                    : "Thin and depthwise layers leave MACs idle. Try fewer, wider layers with channel counts that are "
                      "multiples of 16.",
                underUsed.time, ViewKind::Efficiency, underUsed.layers);
    }

    void judgeDdr()
    {
        auto bound =
            layersWhere([&](const Layer& layer) { return layer.limit == Limit::Ddr && !m_explained.contains(&layer); });
        if (bound.share.orZero() < 10 && m_result.limit != Limit::Ddr)
            return;
        // The prediction leaves out the compiler's waiting for DDR, so ending that would save none of it.
        const bool isLeftOut = m_result.isPredicted() && !m_result.isCacheLimited;
        if (isLeftOut)
            bound.time = {};
        std::string title = bound.names.empty() ? "is DDR-bound" : "has DDR-bound layers";
        auto evidence = bound.names.empty()
            ? "It uses " + briefShare(m_metrics[metric::ddrUtilization]) + " of the DDR's bandwidth."
            : bound.describe();
        std::string nextStep = m_result.isCacheLimited
            ? "Compile for performance, with all the SRAM as cache."
            : "Shrink their weights or feature maps, so that more of them fit in the SRAM.";
        if (m_result.source == RunSource::Estimate && !m_result.estimatorName.empty()) {
            title += ", by " + m_result.estimatorName + " alone";
            evidence += " No board has confirmed that.";
        }
        if (isLeftOut) {
            evidence += " Published board times show little of such waiting, and the predicted time leaves it out.";
            nextStep = "Measure it on a board, with the bus counters, before you change the model for that.";
        }
        add(finding::ddrBound, title, evidence, nextStep, bound.time, ViewKind::Efficiency, bound.layers);
    }

    void judgeFlash()
    {
        const auto bound = layersWhere([](const Layer& layer) { return layer.limit == Limit::Flash; });
        if (bound.share.orZero() < 10 && m_result.limit != Limit::Flash)
            return;
        add(finding::flashBound, bound.names.empty() ? "is flash-bound" : "has flash-bound layers",
            bound.names.empty()
                ? "The flash is busy " + briefShare(m_metrics[metric::flashUtilization]) + " of the time."
                : bound.describe(),
            "Shrink the weights, or keep them in a faster memory.", bound.time, ViewKind::Efficiency, bound.layers);
    }

    void findHeavyLayers()
    {
        constexpr std::size_t few = 3;
        std::size_t taken = 0;
        const auto top = layersWhere([&](const Layer&) { return taken++ < few; });
        if (taken >= 3 * few && top.share.orZero() >= 30)
            add(finding::heavyLayers, "is dominated by three layers", top.describe(),
                isLedByDenseLayer() ? denseLayerRemedy : m_result.npu.heavyLayerRemedy, top.time, ViewKind::Layers,
                top.layers);
    }

    void judgeSteadiness()
    {
        constexpr double fewestSamples = 30;
        const auto& p50 = m_metrics[metric::wallTimeP50];
        const auto& p95 = m_metrics[metric::wallTimeP95];
        const auto* throttled = m_result.finding(finding::clockChanged);
        if (!throttled && (m_metrics[metric::samples].orZero() < fewestSamples || (p95 / p50).orZero() < 1.25))
            return;
        add(throttled ? finding::throttled : finding::noisy,
            throttled ? "ran while the clocks changed" : "has noisy times",
            fmt::format("Its median is {} and its p95 {}.{}", briefTime(p50), briefTime(p95),
                        m_result.finding(finding::boardBusy) ? " Other programs were busy." : ""),
            "Close other programs, let the board cool, choose the performance governor, and measure again.",
            m_metrics[metric::wallTimeMean] - p50, throttled ? ViewKind::System : ViewKind::Overview);
    }

    void judgeEstimate()
    {
        if (!m_metrics[metric::totalCycles] || !m_metrics[metric::npuTotalCycles])
            return;
        if (const auto& error = m_metrics[metric::estimateError]; error && std::abs(*error) >= 10)
            add(finding::estimateOff,
                fmt::format("is {} than {} estimates", *error > 0 ? "faster" : "slower", m_result.estimatorName),
                fmt::format("The estimate is {} cycles, and the measurement {}.",
                            formatNumber(*m_metrics[metric::totalCycles]),
                            formatNumber(*m_metrics[metric::npuTotalCycles])),
                "Use estimates to rank variants, and the board for the final figure.", {}, ViewKind::Compiler);
    }

private:
    bool isLedByDenseLayer() const
    {
        const auto types = operatorTypesOf(m_result);
        return !types.empty() && (types[0].type == "FULLY_CONNECTED" || types[0].type == "FullyConnected");
    }

    template <typename Filter>
    LayerSet layersWhere(Filter includes) const
    {
        LayerSet set{.estimator = m_result.isPredicted() ? m_result.estimatorName : ""};
        const bool areNpuLayersInDoubt = m_result.finding(finding::layersUncertain) != nullptr;
        for (const auto index : rankedParts(m_result.layers)) {
            const auto& layer = m_result.layers[index];
            if (areNpuLayersInDoubt && layer.placement == Placement::Npu)
                continue;
            if (layer.level == Layer::Level::Remainder || !includes(layer))
                continue;
            set.names.push_back(layer.label);
            set.layers.push_back(static_cast<int>(index));
            set.time = set.time + layer.metrics[metric::time];
            set.share = set.share + layer.metrics[metric::share];
        }
        // The layers may come from a compiler or a slower pass, so their share of the headline is what counts.
        if (const auto part = timeOfShare(m_result, set.share))
            set.time = part;
        return set;
    }

    /// The title continues the model's name. Advice that names layers is shown where they are.
    void add(FindingId id, const std::string& title, const std::string& evidence, const std::string& nextStep,
             const Value& timePerCall, ViewKind view, const std::vector<int>& layers = {})
    {
        list.push_back({id, m_result.name + " " + title, std::string(trimmed(evidence)), nextStep,
                        timePerCall * m_calls, layers.empty() ? view : ViewKind::Layers, m_result.id, layers});
    }

    const Result& m_result;
    const Metrics& m_metrics;
    double m_calls;
    std::set<const Layer*> m_explained;
};

} // namespace

std::vector<Advice> adviseOnModel(const Result& result, double calls)
{
    ModelAdviser adviser(result, calls);
    adviser.judgeOperatorTypes();
    adviser.judgePlacement();
    adviser.judgeEfficiency();
    adviser.judgeDdr();
    adviser.judgeFlash();
    adviser.findHeavyLayers();
    adviser.judgeSteadiness();
    adviser.judgeEstimate();
    return std::move(adviser.list);
}

} // namespace npuscope
