#include "core/analysis/advice/advice.h"
#include "core/analysis/model/layer_tree.h"
#include "core/text/layer_name.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// Some of a model's layers, heaviest first.
struct LayerSet {
    std::vector<std::string> names;
    Value time = 0;
    Value share = 0;

    std::string describe() const
    {
        constexpr std::size_t mostNamed = 3;
        const auto named = joined(
            {names.begin(), names.begin() + static_cast<std::ptrdiff_t>(std::min(names.size(), mostNamed))}, ", ");
        return fmt::format("{}{} take{} {} of it{}.", named,
                           names.size() > mostNamed ? fmt::format(" and {} more", names.size() - mostNamed) : "",
                           names.size() == 1 ? "s" : "", briefShare(share), time ? " (" + briefTime(time) + ")" : "");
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

    void judgePlacement()
    {
        const auto onCpu = layersWhere(
            [](const Layer& layer) { return layer.placement == Placement::Cpu && !layer.type.ends_with("QUANTIZE"); });
        if (m_result.placement == Placement::Cpu && m_result.board.npu && m_result.settings.useNpu
            && m_result.headlineTime())
            add("cpu-fallback", "runs on the CPU alone",
                "The board's accelerator took none of it, and it takes " + briefTime(m_result.headlineTime()) + ".",
                "Quantise it to 8 bits and compile it for this board.", m_result.headlineTime(), "overview");
        else if (m_result.placement == Placement::Npu && onCpu.share.orZero() >= 10)
            add("cpu-fallback", "falls back to the CPU", onCpu.describe(), m_result.npu.fallbackRemedy, onCpu.time,
                "layers");
        if (const auto copies = m_metrics["copy_in_time"] + m_metrics["copy_out_time"];
            (copies / m_result.headlineTime()).orZero() >= 0.1)
            add("costly-copies", "spends time copying tensors",
                fmt::format("Copying in and out takes {} of its {}.", briefTime(copies),
                            briefTime(m_result.headlineTime())),
                "Use shared-memory tensors, and compile with add_data_convert_ops 3.", copies, "layers");
    }

    void judgeEfficiency()
    {
        if (m_result.finding("counters-inconsistent"))
            return;
        const auto ddrBound = layersWhere([](const Layer& layer) { return layer.limit == Limit::Ddr; });
        const auto underUsed = layersWhere([](const Layer& layer) {
            return layer.metrics["mac_count"].orZero() > 0 && layer.metrics["mac_utilization"]
                && *layer.metrics["mac_utilization"] < 10 && layer.limit != Limit::Ddr;
        });
        const auto& use = m_metrics["mac_utilization"];
        if (m_result.limit == Limit::Compute)
            add("compute-bound", "is compute-bound", fmt::format("It uses {} of the NPU's MACs.", briefShare(use)),
                "Only fewer MACs will help: a smaller input, or fewer channels.", {}, "efficiency");
        else if (use && *use < 20)
            add("low-mac-use", "uses little of the NPU's arithmetic",
                fmt::format("MAC use is {}{}. {}", briefShare(use),
                            m_metrics["npu_busy_share"] ? ", although the NPU is busy "
                                    + briefShare(m_metrics["npu_busy_share"]) + " of the time"
                                                        : "",
                            underUsed.names.empty() ? "" : "Under 10 %: " + underUsed.describe()),
                "Thin and depthwise layers leave MACs idle. Try fewer, wider layers with channel counts that are "
                "multiples of 16.",
                underUsed.time, underUsed.names.empty() ? "efficiency" : "layers");
        if (ddrBound.share.orZero() >= 10 || m_result.limit == Limit::Ddr)
            add("ddr-bound", ddrBound.names.empty() ? "is DDR-bound" : "has DDR-bound layers",
                ddrBound.names.empty()
                    ? "It uses " + briefShare(m_metrics["ddr_utilization"]) + " of the DDR's bandwidth."
                    : ddrBound.describe(),
                "Shrink their weights or feature maps, and compile with all the SRAM as cache.", ddrBound.time,
                "efficiency");
    }

    void findHeavyLayers()
    {
        constexpr std::size_t few = 3;
        std::size_t taken = 0;
        const auto top = layersWhere([&](const Layer&) { return taken++ < few; });
        if (taken >= 3 * few && top.share.orZero() >= 30)
            add("heavy-layers", "is dominated by three layers", top.describe(), m_result.npu.heavyLayerRemedy, top.time,
                "layers");
    }

    void judgeSteadiness()
    {
        constexpr double fewestSamples = 30;
        const auto& p50 = m_metrics["wall_time_p50"];
        const auto& p95 = m_metrics["wall_time_p95"];
        const auto* throttled = m_result.finding("clock-changed");
        if (!throttled && (m_metrics["samples"].orZero() < fewestSamples || (p95 / p50).orZero() < 1.25))
            return;
        add(throttled ? "throttled" : "noisy", throttled ? "ran while the clocks changed" : "has noisy times",
            fmt::format("Its median is {} and its p95 {}.{}", briefTime(p50), briefTime(p95),
                        m_result.finding("board-busy") ? " Other programs were busy." : ""),
            "Close other programs, let the board cool, choose the performance governor, and measure again.",
            m_metrics["wall_time_mean"] - p50, throttled ? "system" : "overview");
    }

    void judgeEstimate()
    {
        if (!m_metrics["total_cycles"] || !m_metrics["npu_total_cycles"])
            return;
        if (const auto& error = m_metrics["estimate_error"]; error && std::abs(*error) >= 10)
            add("estimate-off",
                fmt::format("is {} than {} estimates", *error > 0 ? "faster" : "slower", m_result.estimatorName),
                fmt::format("The estimate is {} cycles, and the measurement {}.",
                            formatNumber(*m_metrics["total_cycles"]), formatNumber(*m_metrics["npu_total_cycles"])),
                "Use estimates to rank variants, and the board for the final figure.", {}, "vela");
    }

private:
    template <typename Filter>
    LayerSet layersWhere(Filter includes) const
    {
        LayerSet set;
        for (const auto index : rankedParts(m_result.layers)) {
            const auto& layer = m_result.layers[index];
            if (layer.level == Layer::Level::Remainder || !includes(layer))
                continue;
            set.names.push_back(briefLayerName(layer.name));
            set.time = set.time + layer.metrics["time"];
            set.share = set.share + layer.metrics["share"];
        }
        // Nodes timed without XNNPACK are slower than the model is, so their share of its real time is what counts.
        if (const auto part = set.share * m_result.headlineTime() / 100; m_result.placement == Placement::Cpu && part)
            set.time = part;
        return set;
    }

    /// The title continues the model's name.
    void add(const char* id, const std::string& title, const std::string& evidence, const std::string& nextStep,
             const Value& timePerCall, const char* view)
    {
        list.push_back({id, m_result.name + " " + title, std::string(trimmed(evidence)), nextStep,
                        timePerCall * m_calls, view, m_result.id});
    }

    const Result& m_result;
    const Metrics& m_metrics;
    double m_calls;
};

} // namespace

std::vector<Advice> adviseOnModel(const Result& result, double calls)
{
    ModelAdviser adviser(result, calls);
    adviser.judgePlacement();
    adviser.judgeEfficiency();
    adviser.findHeavyLayers();
    adviser.judgeSteadiness();
    adviser.judgeEstimate();
    return std::move(adviser.list);
}

} // namespace npuscope
