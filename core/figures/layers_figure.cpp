#include "core/figures/layers_figure.h"

#include "core/analysis/model/layer_tree.h"
#include "core/figures/captions.h"
#include "core/text/layer_name.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

using Level = Layer::Level;

FlameItem itemOf(const Layer& layer, FlameColour colour, MetricName measure)
{
    std::vector<std::string> lines{layer.name,
                                   joined({layer.type == layer.name ? "" : layer.type, layer.detail}, "  ")};
    for (const auto& metric : layer.metrics) {
        if (metric.value)
            lines.push_back(describeMetric(metric));
    }
    lines.push_back(limitName(layer.limit));
    return {layer.name, layer.type, joined(lines, "\n"), meaningOf(layer, colour),
            layer.metrics[measure].origin() > Origin::Sampled};
}

/// Lays a tree of layers out as spans.
class Layout {
public:
    Layout(const std::vector<Layer>& layers, FlameOrder order, FlameChart& chart)
        : m_layers(layers)
        , m_order(order)
        , m_chart(chart)
        , m_children(layers.size())
    {
        for (std::uint32_t index = 1; index < layers.size(); ++index)
            m_children[layers[index].parent].push_back(index);
    }

    void placeAll() { place(0, 0, 0); }

private:
    /// A negative remainder is flagged elsewhere; it has no width.
    double widthOf(std::uint32_t index) const
    {
        return std::max(0.0, m_layers[index].metrics[sizeMetric(m_layers)].orZero());
    }

    void addSpan(std::size_t depth, FlameSpan span)
    {
        m_chart.rows.resize(std::max(m_chart.rows.size(), depth + 1));
        if (span.end > span.start)
            m_chart.rows[depth].push_back(span);
    }

    /// Returns where the part ends. A part is never drawn narrower than its children.
    double place(std::uint32_t index, std::size_t depth, double start)
    {
        auto children = m_children[index];
        if (m_order == FlameOrder::HeaviestFirst)
            std::ranges::stable_sort(children, std::greater(), [&](std::uint32_t child) {
                return m_layers[child].level == Level::Remainder ? -1 : widthOf(child);
            });
        double position = start;
        if (m_order == FlameOrder::Time)
            position = placeOperations(children, depth + 1, position);
        for (const auto child : children)
            position = place(child, depth + 1, position);
        const double end = std::max(position, start + widthOf(index));
        addSpan(depth, {start, end, index});
        return end;
    }

    /// In time order the operations of cascaded layers alternate, so a layer gets a span for each unbroken run of
    /// its own. Removes the layers that it has placed from `siblings`.
    double placeOperations(std::vector<std::uint32_t>& siblings, std::size_t depth, double position)
    {
        std::vector<std::uint32_t> operations;
        std::erase_if(siblings, [&](std::uint32_t sibling) {
            const auto& own = m_children[sibling];
            const bool hasOperations = !own.empty() && m_layers[own.front()].level == Level::Operation;
            if (hasOperations)
                operations.insert(operations.end(), own.begin(), own.end());
            return hasOperations;
        });
        std::ranges::stable_sort(operations, {}, [&](std::uint32_t operation) { return m_layers[operation].sequence; });
        double runStart = position;
        for (std::size_t i = 0; i < operations.size(); ++i) {
            const int layer = m_layers[operations[i]].parent;
            position = place(operations[i], depth + 1, position);
            if (i + 1 == operations.size() || m_layers[operations[i + 1]].parent != layer)
                addSpan(depth, {std::exchange(runStart, position), position, static_cast<std::uint32_t>(layer)});
        }
        return position;
    }

    const std::vector<Layer>& m_layers;
    FlameOrder m_order;
    FlameChart& m_chart;
    std::vector<std::vector<std::uint32_t>> m_children;
};

NoChart adviceFor(const ResultPtr& result)
{
    if (!result)
        return {"Click a model to see where its time goes."};
    if (result->status == RunStatus::Running)
        return {"The layers follow once the latency pass has ended."};
    for (const auto id : {finding::commandsNotDecoded, finding::traceOverflow, finding::noTrace, finding::noNodeTiming,
                          finding::layersUnavailable}) {
        if (const auto* finding = result->finding(id))
            return {finding->message};
    }
    return {"This result has no times for single nodes or layers. Measure the model with the nodes and layers passes "
            "to get them."};
}

/// The finding's first sentence, which has the amounts.
std::string missWarning(const Result& result)
{
    const auto* miss = result.finding(finding::layersMissTotal);
    return miss ? miss->message.substr(0, miss->message.rfind(". ")) + "." : "";
}

std::string titleFor(const Result& result)
{
    const auto leaves = leafLayers(result.layers);
    if (leaves.empty())
        return result.name;
    const auto& heaviest = result.layers[std::ranges::max(
        leaves, {}, [&](std::size_t index) { return result.layers[index].metrics[metric::share].orZero(); })];
    return fmt::format("{} % of {} goes to {}", formatNumber(heaviest.metrics[metric::share].orZero(), 1), result.name,
                       briefLayerName(heaviest.name));
}

} // namespace

Figure layersFigure(const ResultPtr& result, const FlameOptions& options)
{
    if (!result || result->layers.empty())
        return {.title = "Layers", .chart = adviceFor(result)};

    auto chart = std::make_shared<FlameChart>();
    const auto measure = sizeMetric(result->layers);
    chart->unit = result->layers[0].metrics.find(measure)->unit;
    for (const auto& layer : result->layers)
        chart->items.push_back(itemOf(layer, options.colour, measure));
    Layout(result->layers, options.order, *chart).placeAll();

    std::vector<LegendEntry> legend;
    for (const auto& entry : legendOf(options.colour)) {
        if (std::ranges::count(chart->items, entry.meaning, &FlameItem::meaning) > 0)
            legend.push_back(entry);
    }
    if (std::ranges::any_of(chart->items, &FlameItem::hatched))
        legend.push_back({"not measured", Meaning::Whole, true});
    const auto& resolution = result->metrics[metric::traceResolution];
    const bool withoutXnnpack = result->finding(finding::nodesWithoutXnnpack) != nullptr;
    return {.title = titleFor(*result),
            .subtitle = joined(
                {options.order == FlameOrder::Time ? "Mean inference in time order" : "Mean inference, heaviest first",
                 result->layers[0].detail, resolution ? "resolution " + formatNumber(*resolution) + " cycles" : "",
                 withoutXnnpack ? "timed with XNNPACK off, so slower than the headline" : "",
                 result->finding(finding::layersUncertain) ? "cycles may belong to neighbouring layers" : ""},
                "; "),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = missWarning(*result),
            .footer = footerFor({result}) + (resolution ? ", layers sampled" : "")};
}

Figure topLayersFigure(const ResultPtr& result)
{
    if (!result || result->layers.empty())
        return {.title = "Top layers", .chart = adviceFor(result)};
    constexpr std::size_t mostRows = 8;
    const auto measure = sizeMetric(result->layers);
    const auto unit = result->layers[0].metrics.find(measure)->unit;
    BarChart chart{.axisTitle = unit + " per inference"};
    const auto addRow = [&](const std::string& label, const Metrics& metrics, Meaning meaning) {
        chart.rows.push_back(
            {.label = label,
             .segments = {segmentOf(metrics, measure, meaning, "")},
             .endLabel = (unit == "ms" ? briefTime(metrics[measure]) : formatCompact(metrics[measure].orZero())) + " · "
                 + formatNumber(metrics[metric::share].orZero(), 1) + " %"});
    };
    Metrics rest;
    for (const auto name : {measure, metric::share})
        rest.set(name, Value::zero());
    for (const auto index : rankedParts(result->layers)) {
        const auto& layer = result->layers[index];
        if (layer.level != Level::Remainder && chart.rows.size() < mostRows) {
            addRow(briefLayerName(layer.name), layer.metrics, meaningOf(layer, FlameColour::Placement));
        } else if (layer.metrics[metric::share]) {
            for (const auto name : {measure, metric::share})
                rest.set(name, rest[name] + layer.metrics[name]);
        }
    }
    const auto title =
        fmt::format("{} take {} of {}", formatCounted(chart.rows.size(), "layer"),
                    briefShare(result->layers[0].metrics[metric::share] - rest[metric::share]), result->name);
    if (rest[metric::share].orZero() >= 0.5)
        addRow("All the rest", rest, Meaning::Remainder);
    auto legend = legendFor(
        chart.rows,
        {{Meaning::Npu, "NPU"}, {Meaning::Cpu, "CPU"}, {Meaning::Gpu, "GPU"}, {Meaning::Delegate, "Delegate"}});
    const auto flame = layersFigure(result, {.order = FlameOrder::HeaviestFirst});
    return {.title = title,
            .subtitle = flame.subtitle,
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = flame.warning,
            .footer = flame.footer};
}

} // namespace npuscope
