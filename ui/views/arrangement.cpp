#include "ui/views/arrangement.h"

#include "remote/jobs/backends/backend.h"
#include "ui/views/compare_view.h"
#include "ui/views/compiler_view.h"
#include "ui/views/efficiency_view.h"
#include "ui/views/findings_view.h"
#include "ui/views/frame_view.h"
#include "ui/views/layers_view.h"
#include "ui/views/memory_view.h"
#include "ui/views/overview_view.h"
#include "ui/views/pipeline_view.h"
#include "ui/views/system_view.h"
#include "ui/views/variants_view.h"

namespace npuscope {

std::vector<Places::Place> arrangeViews(Library& library, Bench& bench)
{
    const auto hasOperators = [&library] {
        const auto result = library.selectedResult();
        return result && result->sourceModel && !result->sourceModel->nodes.empty();
    };
    const auto hasLayers = [&library] {
        const auto result = library.selectedResult();
        return result && !result->layers.empty();
    };
    const auto hasCycles = [&library] {
        const auto result = library.resultWith(metric::npuTotalCycles);
        return result && result->metrics[metric::npuTotalCycles];
    };
    const auto wasCompiled = [&library] {
        const auto result = library.resultWith(metric::npuTotalCycles);
        return result && (!result->estimator.empty() || !result->cpuOperators.empty());
    };
    const auto hasPipeline = [&library] { return library.shownPipeline() != nullptr; };
    const auto hasRunsToCompare = [&library] { return !library.results().empty(); };

    auto* layers = new LayersView(library, bench);
    return {{"Models", {{ViewKind::Overview, "Models", new OverviewView(library)}}},
            {"Layers",
             {{ViewKind::Layers, "Flame chart", layers},
              {ViewKind::Graph, "Graph", layers, hasOperators},
              {ViewKind::Operators, "Operator types", layers, hasLayers}}},
            {"Memory",
             {{ViewKind::Memory, "Traffic", new MemoryView(library)},
              {ViewKind::Efficiency, "Efficiency", new EfficiencyView(library), hasCycles},
              {ViewKind::Compiler, modelCompiler().name, new CompilerView(library), wasCompiled}}},
            {"Frame",
             {{ViewKind::Frame, "Frame time", new FrameView(library, bench)},
              {ViewKind::Pipeline, "Pipeline", new PipelineView(library), hasPipeline},
              {ViewKind::System, "System", new SystemView(library, bench)}}},
            {"Improve",
             {{ViewKind::Findings, "Findings", new FindingsView(library, bench)},
              {ViewKind::Variants, "Try changes", new VariantsView(library, bench)},
              {ViewKind::Compare, "Compare", new CompareView(library), hasRunsToCompare}}}};
}

} // namespace npuscope
