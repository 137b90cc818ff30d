#include "core/figures/layers_figure.h"

#include "core/analysis/model/headline.h"
#include "core/analysis/model/layer_tree.h"
#include "core/figures/bar_limits.h"
#include "core/figures/captions.h"
#include "core/text/layer_name.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

using Level = Layer::Level;

FlameItem itemOf(const Layer& layer, const Result& result, FlameColour colour)
{
    const auto measure = sizeMetric(result.layers);
    const auto unlessInLabel = [&](const std::string& text) { return contains(layer.label, text) ? "" : text; };
    std::vector<std::string> lines{layer.label, joined({unlessInLabel(layer.type), unlessInLabel(layer.detail)}, "  ")};
    for (const auto& metric : layer.metrics) {
        if (metric.value)
            lines.push_back(describeMetric(metric));
    }
    lines.push_back(describeLimit(result, layer.limit));
    lines.push_back(unlessInLabel(briefLayerName(layer.name)));
    return {.label = layer.label,
            .type = layer.type,
            .tooltip = joined(lines, "\n"),
            .meaning = meaningOf(layer, colour),
            .hatched = layer.metrics[measure].origin() > Origin::Sampled,
            .alias = layer.name};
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

    /// The types take the place of the nodes. Their items follow those of the layers.
    void placeByType(const std::vector<OperatorType>& types)
    {
        double position = 0;
        for (auto item = static_cast<std::uint32_t>(m_layers.size()); const auto& type : types) {
            const double start = position;
            for (const int layer : type.layers)
                position = place(static_cast<std::uint32_t>(layer), 2, position);
            addSpan(1, {start, position, item++});
        }
        for (const auto index : rankedParts(m_layers)) {
            if (!hasOperatorType(m_layers[index]))
                position = place(static_cast<std::uint32_t>(index), 1, position);
        }
        addSpan(0, {0, std::max(position, widthOf(0)), 0});
    }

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
        if (m_order != FlameOrder::Time)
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

FlameItem itemOfType(const OperatorType& type, const Result& result, FlameColour colour)
{
    auto whole = result.layers[type.layers.front()];
    whole.label = type.label();
    whole.name = whole.type = type.type;
    whole.detail.clear();
    whole.metrics = type.metrics;
    whole.limit = Limit::Unknown;
    auto item = itemOf(whole, result, colour);
    item.key = type.type;
    if (colour == FlameColour::Efficiency)
        item.meaning = Meaning::Whole;
    return item;
}

const char* describeOrder(FlameOrder order)
{
    if (order == FlameOrder::ByType)
        return "Mean inference by operator type";
    return order == FlameOrder::Time ? "Mean inference in time order" : "Mean inference, heaviest first";
}

} // namespace

Column layerMetricColumn(const Result& result, MetricName name)
{
    auto column = metricColumn(name);
    if (name == metric::time && result.isPredicted()) {
        column.title = "By " + result.estimatorName;
        column.tooltip = "The compiler's own estimate. These times add up to its total, not to the predicted time.";
    }
    return column;
}

Figure layersCaptions(const ResultPtr& result)
{
    if (!result || result->layers.empty())
        return {.title = "Layers", .chart = adviceFor(result)};
    const auto& resolution = result->metrics[metric::traceResolution];
    return {.title = layersHeadline(*result),
            .subtitle = joined(
                {result->layers[0].detail, resolution ? "resolution " + formatNumber(*resolution) + " cycles" : "",
                 describeLayerTimes(*result),
                 result->finding(finding::layersUncertain) ? "cycles may belong to neighbouring layers" : ""},
                "; "),
            .warning = missWarning(*result),
            .footer = footerFor({result}) + (resolution ? ", layers sampled" : "")};
}

Figure layersFigure(const ResultPtr& result, const FlameOptions& options)
{
    auto figure = layersCaptions(result);
    if (!result || result->layers.empty())
        return figure;

    auto chart = std::make_shared<FlameChart>();
    const auto measure = sizeMetric(result->layers);
    chart->unit = result->layers[0].metrics.find(measure)->unit;
    for (const auto& layer : result->layers)
        chart->items.push_back(itemOf(layer, *result, options.colour));
    Layout layout(result->layers, options.order, *chart);
    if (options.order == FlameOrder::ByType) {
        const auto types = operatorTypesOf(*result);
        for (const auto& type : types)
            chart->items.push_back(itemOfType(type, *result, options.colour));
        layout.placeByType(types);
    } else {
        layout.placeAll();
    }

    std::set<Meaning> drawn;
    for (const auto& row : chart->rows) {
        for (const auto& span : row)
            drawn.insert(chart->items[span.item].meaning);
    }
    for (const auto& entry : legendOf(options.colour)) {
        if (drawn.contains(entry.meaning))
            figure.legend.push_back(entry);
    }
    if (std::ranges::any_of(chart->items, &FlameItem::hatched))
        figure.legend.push_back({"not measured", Meaning::Whole, true});
    figure.subtitle = joined({describeOrder(options.order), figure.subtitle}, "; ");
    figure.chart = std::move(chart);
    return figure;
}

std::vector<int> layersOfItem(const Result& result, const FlameChart& chart, std::uint32_t item)
{
    if (item < result.layers.size())
        return {static_cast<int>(item)};
    return layersOfType(result, chart.items.at(item).key);
}

Figure topLayersFigure(const ResultPtr& result)
{
    if (!result || result->layers.empty())
        return {.title = "Top layers", .chart = adviceFor(result)};
    constexpr std::size_t mostRows = 8;
    const auto measure = sizeMetric(result->layers);
    const auto unit = result->layers[0].metrics.find(measure)->unit;
    BarChart chart{.axisTitle = unit + " per inference"};
    const auto rowOf = [&](const std::string& label, const Metrics& metrics, Meaning meaning) {
        return BarRow{.label = label,
                      .segments = {segmentOf(metrics, measure, meaning, "")},
                      .endLabel =
                          (unit == "ms" ? briefTime(metrics[measure]) : formatCompact(metrics[measure].orZero()))
                          + " · " + formatNumber(metrics[metric::share].orZero(), 1) + " %"};
    };
    Metrics rest;
    for (const auto name : {measure, metric::share})
        rest.set(name, Value::zero());
    for (const auto index : rankedParts(result->layers)) {
        const auto& layer = result->layers[index];
        if (layer.level != Level::Remainder && chart.rows.size() < mostRows) {
            chart.rows.push_back(rowOf(layer.label, layer.metrics, meaningOf(layer, FlameColour::Placement)));
        } else if (layer.metrics[metric::share]) {
            for (const auto name : {measure, metric::share})
                rest.set(name, rest[name] + layer.metrics[name]);
        }
    }
    const auto title =
        fmt::format("{} take {} of {}", formatCounted(chart.rows.size(), "layer"),
                    briefShare(result->layers[0].metrics[metric::share] - rest[metric::share]), result->name);
    if (rest[metric::share].orZero() >= 0.5)
        addRestRow(chart.rows, rowOf("All the rest", rest, Meaning::Remainder));
    auto legend = legendFor(
        chart.rows,
        {{Meaning::Npu, "NPU"}, {Meaning::Cpu, "CPU"}, {Meaning::Gpu, "GPU"}, {Meaning::Delegate, "Delegate"}});
    const auto captions = layersCaptions(result);
    return {.title = title,
            .subtitle = joined({describeOrder(FlameOrder::HeaviestFirst), captions.subtitle}, "; "),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = captions.warning,
            .footer = captions.footer};
}

} // namespace npuscope
