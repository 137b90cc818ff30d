#pragma once

#include "core/analysis/application/chosen_frame.h"
#include "core/figures/figure.h"
#include "core/figures/graph_figure.h"
#include "core/figures/layers_figure.h"
#include "core/run/view_kind.h"

/// The charts that there are. The `chart` command, the views, presenting and decks all take theirs from here.
namespace npuscope {

enum class ChartKind {
    Models,
    Latency,
    Histogram,
    Layers,
    TopLayers,
    Operators,
    Graph,
    AxiRatio,
    Traffic,
    SystemDdr,
    LayerDdr,
    Stalls,
    Roofline,
    Estimate,
    Accuracy,
    BeforeAfter,
    Compare,
    CompareLayers,
    Variants,
    Frame,
    Frames,
    Functions,
    Timeline,
    WhatIf,
    Threads,
    Pacing,
    Load,
    Bandwidth,
    Temperature,
    Clocks
};

/// Each kind reads only what it needs, and gives a figure that says what is missing where that is null or empty.
struct ChartInput {
    Results results;
    /// For a chart of one run.
    ResultPtr selected;
    /// What `results`, or `selected`, are compared with.
    ResultPtr baseline;
    FrameTime frame;
    /// That frame after supposed changes.
    std::optional<FrameTime> whatIf;
    FrameChoice frameChoice;
    FlameOptions flame;
    /// Change is against `baseline`.
    GraphColour graphColour = GraphColour::Time;
};

struct ChartDefinition {
    ChartKind kind;
    /// As `chart --kind` takes it.
    std::string name;
    /// The view that it belongs to.
    ViewKind view;
    Figure (*draw)(const ChartInput&);
    /// It shows `selected` and nothing else.
    bool isOfOneRun = false;
    /// It is a page of the full-screen presentation.
    bool isPresented = false;
};

/// The first is the `chart` command's default.
const std::vector<ChartDefinition>& chartDefinitions();
const ChartDefinition& chartDefinition(ChartKind kind);
Figure drawChart(ChartKind kind, const ChartInput& input);

} // namespace npuscope
