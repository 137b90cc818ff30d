#include "core/analysis/application/functions.h"
#include "core/analysis/model/headline.h"
#include "core/analysis/model/layer_tree.h"
#include "core/figures/captions.h"
#include "core/figures/frame_figure.h"
#include "core/figures/function_figures.h"
#include "core/figures/layer_colours.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// A box of the flame graph. It is never narrower than its children together.
struct Branch {
    FlameItem item;
    double time = 0;
    /// By a text that is the same for boxes that merge.
    std::map<std::string, std::size_t> children;
};

class FrameTree {
public:
    explicit FrameTree(const FrameTime& frame)
        : m_frame(frame)
        , m_stacks(frame.trace->application->stacks)
        , m_enclosingCall(enclosingCall(frame))
        , m_branches{{.item = {.label = "Frame", .tooltip = frame.heading}, .time = frame.wholeTime().orZero()}}
    {
        for (const auto& stack : frame.stacks)
            addStack(stack);
        for (const auto& stage : frame.stages) {
            if (std::ranges::count(frame.stacks, stage.name, &StackTime::stage) == 0)
                addStage(0, stage, stage.metrics[metric::time].orZero());
        }
    }

    std::shared_ptr<const FlameChart> chart() const
    {
        auto chart = std::make_shared<FlameChart>(FlameChart{.unit = "ms", .hasEvenRows = true});
        place(*chart, 0, 0, 0);
        return chart;
    }

private:
    std::size_t grow(std::size_t parent, const std::string& identity, FlameItem item, double time)
    {
        const auto [entry, isNew] = m_branches[parent].children.try_emplace(identity, m_branches.size());
        const auto index = entry->second;
        if (isNew)
            m_branches.push_back({std::move(item)});
        m_branches[index].time += time;
        return index;
    }

    /// Outermost first. Recursion, and a comprehension inside its function, count as one call.
    std::vector<std::uint32_t> functionsIn(std::uint32_t node) const
    {
        constexpr std::size_t mostFunctions = 12;
        std::vector<std::uint32_t> functions;
        for (; node != m_enclosingCall && functions.size() < mostFunctions; node = m_stacks.nodes[node].parent) {
            if (std::ranges::count(functions, m_stacks.nodes[node].function) == 0)
                functions.insert(functions.begin(), m_stacks.nodes[node].function);
        }
        return functions;
    }

    std::size_t addCode(std::uint32_t node, double time)
    {
        std::size_t branch = 0;
        for (const auto id : functionsIn(node)) {
            const auto& function = m_stacks.functions[id];
            const auto label = function.isModule() ? std::string(split(function.file, '/').back()) : function.name;
            branch = grow(branch, "function " + std::to_string(id),
                          {.label = label,
                           .tooltip = fmt::format("{}\n{}, line {}", label, function.file, function.firstLine),
                           .meaning = Meaning::Function,
                           .key = std::to_string(id)},
                          time);
        }
        const auto& [parent, id, line] = m_stacks.nodes[node];
        const auto& file = m_stacks.functions[id].file;
        const auto text = std::string(trimmed(m_stacks.textOf(file, line)));
        return grow(branch, "line " + std::to_string(line),
                    {.label = text.empty() ? fmt::format("Line {}", line) : fmt::format("{}: {}", line, text),
                     .tooltip = joined({describePlace(file, line), text}, "\n"),
                     .meaning = Meaning::Line,
                     .key = std::to_string(id)},
                    time);
    }

    void addStack(const StackTime& stack)
    {
        const auto stage = std::ranges::find(m_frame.stages, stack.stage, &StageTime::name);
        const bool isInStage = !stack.stage.empty() && stage != m_frame.stages.end();
        const auto branch = stack.node == StackLog::emptyStack ? 0 : addCode(stack.node, stack.time);
        if (isInStage)
            addStage(branch, *stage, stack.time);
        else if (branch == 0)
            grow(0, "rest",
                 {.label = "Other code",
                  .tooltip = "Outside the application's own files",
                  .meaning = Meaning::Remainder},
                 stack.time);
    }

    void addStage(std::size_t parent, const StageTime& stage, double time)
    {
        const auto branch = grow(parent, "stage " + stage.name,
                                 {.label = stage.name,
                                  .tooltip = stage.name,
                                  .meaning = meaningOf(stage.kind.value_or(CallKind::Stage)),
                                  .key = m_branches[parent].item.key},
                                 time);
        if (!stage.result || stage.result->layers.empty())
            return;
        // Layers keep the time that they take alone, so a call that is slower here shows the gap.
        const double part = std::min(1.0, (timeAlone(stage.metrics) / stage.metrics[metric::callTime]).orZero());
        const auto& layers = stage.result->layers;
        double shares = 0;
        for (const auto index : leafLayers(layers))
            shares += std::max(0.0, layers[index].metrics[metric::share].orZero());
        for (const auto index : leafLayers(layers)) {
            const auto& layer = layers[index];
            const auto& share = layer.metrics[metric::share];
            grow(branch, "layer " + std::to_string(index),
                 {.label = layer.label,
                  .type = layer.type,
                  .tooltip = joined({layer.label, layer.type, "From the model's own run"}, "\n"),
                  .meaning = meaningOf(layer, FlameColour::Placement),
                  .hatched = share.origin() > Origin::Sampled},
                 time * part * std::max(0.0, share.orZero()) / std::max(100.0, shares));
        }
    }

    void place(FlameChart& chart, std::size_t index, std::size_t depth, double start) const
    {
        const auto& branch = m_branches[index];
        if (branch.time <= 0)
            return;
        const auto time = Value::measured(branch.time);
        auto& item = chart.items.emplace_back(branch.item);
        item.tooltip += fmt::format("\n{} a frame, {}", briefTime(time), briefShare(time / m_branches[0].time * 100));
        chart.rows.resize(std::max(chart.rows.size(), depth + 1));
        chart.rows[depth].push_back({start, start + branch.time, static_cast<std::uint32_t>(chart.items.size() - 1)});

        std::vector<std::size_t> children;
        for (const auto& child : branch.children)
            children.push_back(child.second);
        std::ranges::stable_sort(children, std::greater(), [&](std::size_t child) { return m_branches[child].time; });
        for (const auto child : children) {
            place(chart, child, depth + 1, start);
            start += m_branches[child].time;
        }
    }

    const FrameTime& m_frame;
    const StackLog& m_stacks;
    std::uint32_t m_enclosingCall;
    std::vector<Branch> m_branches;
};

NoChart explainNoSamples(const FrameTime& frame)
{
    if (!frame.trace)
        return {"Choose Trace to see which of your application's functions take the frame."};
    if (const auto* finding = frame.trace->finding(finding::notSampled))
        return {finding->message};
    if (frame.trace->status == RunStatus::Running)
        return {"Waiting for the first samples…"};
    if (!frame.trace->application->samples.empty())
        return {"No sample fell in this frame. Choose the mean."};
    return {"This trace has no samples of a Python program's stacks. Trace again with sampling on."};
}

std::vector<LegendEntry> legendOfFunctions(const FlameChart& chart, const FrameTime& frame)
{
    auto labels = stageLabels(frame);
    labels.erase(Meaning::Whole);
    labels[Meaning::Line] = "Line";
    labels[Meaning::Npu] = "Model";
    labels[Meaning::Cpu] = "Layer on the CPU";
    std::vector<LegendEntry> legend;
    for (const auto& [meaning, label] : labels) {
        if (std::ranges::count(chart.items, meaning, &FlameItem::meaning) > 0)
            legend.push_back({label, meaning});
    }
    std::stable_partition(legend.begin(), legend.end(), [](const LegendEntry& entry) {
        return entry.meaning == Meaning::Function || entry.meaning == Meaning::Line;
    });
    return legend;
}

std::string heaviestLineHeadline(const FrameTime& frame)
{
    if (frame.functions.empty())
        return "The frame by function, " + briefTime(frame.wholeTime()) + " in all";
    const auto& function = *std::ranges::max_element(frame.functions, {}, [](const FunctionTime& each) {
        return each.lines.front().metrics[metric::time].orZero();
    });
    const auto& line = function.lines.front();
    return fmt::format("The slowest line, {} in {}, takes {} a frame", describePlace(function.file, line.line),
                       function.name, briefTime(line.metrics[metric::time]));
}

} // namespace

Figure functionsFigure(const FrameTime& frame)
{
    if (!frame.trace || frame.stacks.empty())
        return {.title = "Functions", .chart = explainNoSamples(frame)};
    auto chart = FrameTree(frame).chart();
    auto legend = legendOfFunctions(*chart, frame);
    return {.title = heaviestLineHeadline(frame),
            .subtitle = frame.heading + ", heaviest first",
            .legend = std::move(legend),
            .chart = std::move(chart),
            .footer = footerFor({frame.trace}) + ", functions sampled"};
}

} // namespace npuscope
