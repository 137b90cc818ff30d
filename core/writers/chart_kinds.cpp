#include "core/writers/chart_kinds.h"

#include "core/analysis/compare/trace_pairs.h"
#include "core/figures/application_figures.h"
#include "core/figures/before_after_figure.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/efficiency_figures.h"
#include "core/figures/frame_figure.h"
#include "core/figures/function_figures.h"
#include "core/figures/latency_figures.h"
#include "core/figures/memory_figures.h"
#include "core/figures/operator_figures.h"
#include "core/figures/pipeline_figures.h"
#include "core/figures/system_figures.h"
#include "core/figures/variant_figures.h"

#include <algorithm>

namespace npuscope {
namespace {

template <SystemSeries::Kind Series>
Figure drawSystem(const ChartInput& input)
{
    return systemFigure(input.selected, Series);
}

Figure drawLayerDifferences(const ChartInput& input)
{
    if (!input.baseline || !input.selected)
        return differenceFlameFigure({});
    return differenceFlameFigure(compare(input.baseline, input.selected));
}

Figure drawBeforeAndAfter(const ChartInput& input)
{
    return beforeAfterFigure(beforeAndAfter(input.selected, input.baseline, input.results));
}

} // namespace

const std::vector<ChartDefinition>& chartDefinitions()
{
    static const std::vector<ChartDefinition> definitions{
        {.kind = ChartKind::Models,
         .name = "models",
         .view = ViewKind::Overview,
         .draw = [](const ChartInput& input) { return modelsFigure(input.results); },
         .isPresented = true},
        {.kind = ChartKind::Latency,
         .name = "latency",
         .view = ViewKind::Overview,
         .draw = [](const ChartInput& input) { return samplesFigure(input.selected); },
         .isOfOneRun = true,
         .isPresented = true},
        {.kind = ChartKind::Histogram,
         .name = "histogram",
         .view = ViewKind::Overview,
         .draw = [](const ChartInput& input) { return histogramFigure(input.selected); },
         .isOfOneRun = true},
        {.kind = ChartKind::Layers,
         .name = "layers",
         .view = ViewKind::Layers,
         .draw = [](const ChartInput& input) { return layersFigure(input.selected, input.flame); },
         .isOfOneRun = true,
         .isPresented = true},
        {.kind = ChartKind::TopLayers,
         .name = "top-layers",
         .view = ViewKind::Layers,
         .draw = [](const ChartInput& input) { return topLayersFigure(input.selected); },
         .isOfOneRun = true},
        {.kind = ChartKind::Operators,
         .name = "operators",
         .view = ViewKind::Operators,
         .draw = [](const ChartInput& input) { return operatorsFigure(input.selected); },
         .isOfOneRun = true},
        {.kind = ChartKind::Graph,
         .name = "graph",
         .view = ViewKind::Graph,
         .draw =
             [](const ChartInput& input) {
                 return graphFigure(input.selected, {input.graphColour, input.baseline});
             },
         .isOfOneRun = true},
        {.kind = ChartKind::AxiRatio,
         .name = "axi",
         .view = ViewKind::Memory,
         .draw = [](const ChartInput& input) { return axiRatioFigure(input.results); },
         .isPresented = true},
        {.kind = ChartKind::Traffic,
         .name = "traffic",
         .view = ViewKind::Memory,
         .draw = [](const ChartInput& input) { return trafficFigure(input.results); }},
        {.kind = ChartKind::SystemDdr,
         .name = "ddr",
         .view = ViewKind::Memory,
         .draw = [](const ChartInput& input) { return systemDdrFigure(input.results); },
         .isPresented = true},
        {.kind = ChartKind::LayerDdr,
         .name = "layer-ddr",
         .view = ViewKind::Memory,
         .draw = [](const ChartInput& input) { return layerDdrFigure(input.selected); },
         .isOfOneRun = true},
        {.kind = ChartKind::Stalls,
         .name = "stalls",
         .view = ViewKind::Efficiency,
         .draw = [](const ChartInput& input) { return stallsFigure(input.selected); },
         .isOfOneRun = true},
        {.kind = ChartKind::Roofline,
         .name = "roofline",
         .view = ViewKind::Efficiency,
         .draw = [](const ChartInput& input) { return rooflineFigure(input.results, input.selected); },
         .isPresented = true},
        {.kind = ChartKind::Estimate,
         .name = "estimate",
         .view = ViewKind::Compiler,
         .draw = [](const ChartInput& input) { return estimateFigure(input.selected); },
         .isOfOneRun = true},
        {.kind = ChartKind::Accuracy,
         .name = "accuracy",
         .view = ViewKind::Compare,
         .draw = [](const ChartInput& input) { return accuracyFigure(input.results); }},
        {.kind = ChartKind::BeforeAfter,
         .name = "before-after",
         .view = ViewKind::Compare,
         .draw = drawBeforeAndAfter,
         .isPresented = true},
        {.kind = ChartKind::Compare,
         .name = "compare",
         .view = ViewKind::Compare,
         .draw =
             [](const ChartInput& input) { return comparisonFigure(comparisonsWith(input.baseline, input.results)); },
         .isPresented = true},
        {.kind = ChartKind::CompareLayers,
         .name = "compare-layers",
         .view = ViewKind::Compare,
         .draw = drawLayerDifferences},
        {.kind = ChartKind::Variants,
         .name = "variants",
         .view = ViewKind::Variants,
         .draw = [](const ChartInput& input) { return variantsFigure(tuningsOf(input.results, &input.frame)); }},
        {.kind = ChartKind::Frame,
         .name = "frame",
         .view = ViewKind::Frame,
         .draw = [](const ChartInput& input) { return frameFigure(input.frame); },
         .isPresented = true},
        {.kind = ChartKind::Frames,
         .name = "frames",
         .view = ViewKind::Frame,
         .draw = [](const ChartInput& input) { return frameStripFigure(input.frame, input.frameChoice); },
         .isPresented = true},
        {.kind = ChartKind::Functions,
         .name = "functions",
         .view = ViewKind::Frame,
         .draw = [](const ChartInput& input) { return functionsFigure(input.frame); },
         .isPresented = true},
        {.kind = ChartKind::Timeline,
         .name = "timeline",
         .view = ViewKind::Frame,
         .draw = [](const ChartInput& input) { return timelineFigure(input.frame, input.frameChoice); }},
        {.kind = ChartKind::WhatIf,
         .name = "what-if",
         .view = ViewKind::Frame,
         .draw = [](const ChartInput& input) { return whatIfFigure(input.frame, input.whatIf.value_or(input.frame)); }},
        {.kind = ChartKind::Threads,
         .name = "threads",
         .view = ViewKind::Pipeline,
         .draw = [](const ChartInput& input) { return threadsFigure(input.selected); },
         .isOfOneRun = true,
         .isPresented = true},
        {.kind = ChartKind::Pacing,
         .name = "pacing",
         .view = ViewKind::Pipeline,
         .draw = [](const ChartInput& input) { return pacingFigure(input.selected); },
         .isOfOneRun = true},
        {.kind = ChartKind::Load,
         .name = "load",
         .view = ViewKind::System,
         .draw = drawSystem<SystemSeries::Kind::Load>,
         .isOfOneRun = true,
         .isPresented = true},
        {.kind = ChartKind::Bandwidth,
         .name = "bandwidth",
         .view = ViewKind::System,
         .draw = drawSystem<SystemSeries::Kind::Bandwidth>,
         .isOfOneRun = true},
        {.kind = ChartKind::Temperature,
         .name = "temperature",
         .view = ViewKind::System,
         .draw = drawSystem<SystemSeries::Kind::Temperature>,
         .isOfOneRun = true},
        {.kind = ChartKind::Clocks,
         .name = "clocks",
         .view = ViewKind::System,
         .draw = drawSystem<SystemSeries::Kind::Clock>,
         .isOfOneRun = true},
    };
    return definitions;
}

const ChartDefinition& chartDefinition(ChartKind kind)
{
    const auto& definitions = chartDefinitions();
    return definitions.at(std::ranges::find(definitions, kind, &ChartDefinition::kind) - definitions.begin());
}

Figure drawChart(ChartKind kind, const ChartInput& input)
{
    return chartDefinition(kind).draw(input);
}

} // namespace npuscope
