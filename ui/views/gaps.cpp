#include "ui/views/gaps.h"

#include "core/figures/memory_figures.h"
#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

class GapFinder {
public:
    GapFinder(const Library& library, const Bench& bench, const StepMaker& steps)
        : m_library(library)
        , m_bench(bench)
        , m_steps(steps)
        , m_selected(library.selectedResult())
        , m_entry(library.model(library.workspace().selectedModel))
    {
    }

    std::optional<PageGap> inModels() const
    {
        if (!m_library.shownResults().empty())
            return std::nullopt;
        if (m_library.workspace().models.empty() && !m_library.results().empty())
            return PageGap{"No model has been measured on its own",
                           "The runs here are of whole applications or boards, and are under Frame.",
                           m_steps.toAddModels()};
        return withoutResult();
    }

    std::optional<PageGap> inLayers(bool wantsGraph) const
    {
        if (!hasModelResult())
            return withoutResult();
        const bool hasGraph = m_selected->sourceModel && !m_selected->sourceModel->nodes.empty();
        if (isRunning() || (wantsGraph ? hasGraph : !m_selected->layers.empty()))
            return std::nullopt;
        const auto ways = m_steps.toMeasure(Wanted::AnyTime);
        if (m_selected->status == RunStatus::Failed && !m_selected->findings.empty())
            return PageGap{"The run of " + name() + " failed", m_selected->findings.front().message, ways};
        const auto times = m_selected->headlineTime() ? m_library.chartOfSelection(ChartKind::Models) : Figure{};
        if (wantsGraph)
            return PageGap{"This run of " + name() + " has no graph", "A graph comes from the model's file.", ways,
                           times};
        return PageGap{
            "This run of " + name() + " has no layers",
            m_entry->source || m_selected->source == RunSource::Board
                ? adviceOf(ChartKind::Layers)
                : "It gives totals only. With the model's file, npuscope can measure or estimate each layer.",
            ways, times};
    }

    std::optional<PageGap> inMemory() const
    {
        const auto results = m_library.shownResults();
        if (!withMemoryReads(results).empty() || !withSystemDdr(results).empty())
            return std::nullopt;
        const bool isSystemWide = m_selected && m_selected->npu.traffic == NpuSpec::Traffic::WholeSystem;
        return withoutNpuFigures("No memory traffic was counted",
                                 isSystemWide ? ChartKind::SystemDdr : ChartKind::Traffic,
                                 m_library.chart(ChartKind::Stalls));
    }

    std::optional<PageGap> inEfficiency() const
    {
        if (!m_library.shownResultsWith(metric::npuTotalCycles).empty())
            return std::nullopt;
        return withoutNpuFigures("No NPU cycles were counted", ChartKind::Roofline, {});
    }

    std::optional<PageGap> inCompiler() const
    {
        const auto result = m_library.resultWith(metric::npuTotalCycles);
        if ((result && !result->cpuOperators.empty()) || !m_library.chart(ChartKind::Estimate).isEmpty())
            return std::nullopt;
        auto gap = withoutNpuFigures("The estimate has no measurement beside it", ChartKind::Estimate, {});
        if (hasModelResult() && !isRunning())
            gap.steps = m_steps.toMeasure(Wanted::NpuMeasurement);
        return gap;
    }

    std::optional<PageGap> inFrame() const
    {
        if (!m_library.traces().empty() || !m_library.shownResults().empty() || m_library.workspace().frame)
            return std::nullopt;
        return withoutTrace("Nothing has been traced yet",
                            "A trace splits each frame of an application into its models, functions and lines.",
                            {m_steps.toTraceExample(), m_steps.toTrace()});
    }

    std::optional<PageGap> inPipeline() const
    {
        if (m_library.shownPipeline())
            return std::nullopt;
        return withoutTrace("No pipeline has been traced yet",
                            "A trace of a GStreamer pipeline shows the time in each element, and which sets the pace.",
                            {m_steps.toTrace(), m_steps.toOpenFiles("Open a Tracer Log…")});
    }

    std::optional<PageGap> inSystem() const
    {
        if (m_bench.isWatching() || (m_selected && !m_selected->system.empty()))
            return std::nullopt;
        return PageGap{
            "No load was recorded",
            "Load, temperatures and clocks are recorded while a model is measured, or while you watch a board.",
            m_bench.isBusy() ? NextSteps{} : NextSteps{m_steps.toWatch()}};
    }

    std::optional<PageGap> inImprove() const
    {
        if (!m_library.results().empty())
            return std::nullopt;
        return withoutResult();
    }

    /// Trying changes times the original too, so a model's file is enough.
    std::optional<PageGap> inVariants() const
    {
        return m_entry && m_entry->source && !m_entry->problem ? std::nullopt : inImprove();
    }

private:
    bool hasModelResult() const { return m_entry && m_selected && m_selected->isOfModel(); }
    bool isRunning() const { return m_selected && m_selected->status == RunStatus::Running; }
    std::string name() const { return printable(m_library.workspace().selectedModel); }

    std::string adviceOf(ChartKind kind) const
    {
        const auto figure = m_library.chart(kind);
        const auto* missing = std::get_if<NoChart>(&figure.chart);
        return missing ? missing->advice : "";
    }

    /// For when no model is selected, or the selected one has no run.
    PageGap withoutResult() const
    {
        if (m_library.isLoading())
            return {"Opening…"};
        if (m_library.models().empty() && m_library.workspace().boards.empty())
            return {"Find where each frame's time goes",
                    "npuscope times models and applications on edge-AI boards, and says what to change and what that "
                    "is worth.",
                    m_steps.waysIn()};
        if (!m_entry || (m_selected && !m_selected->isOfModel())) {
            if (auto ways = m_steps.toSelectModel(); !ways.empty())
                return {"No model is selected", "This page is about one model. Select it in the list.",
                        std::move(ways)};
            return {"There is no model to look into", "Add a TFLite or an ONNX model to measure it.",
                    m_steps.toAddModels()};
        }
        if (m_bench.isWaiting(m_entry->name))
            return {"Preparing " + name() + "…", "Its results appear here as they arrive."};
        if (m_entry->problem)
            return {name() + " cannot be measured", m_entry->problem->message(), m_steps.toAddModels()};
        return {name() + " has not been measured yet", "Measure it, or have it estimated without a board.",
                m_steps.toMeasure(Wanted::AnyTime)};
    }

    PageGap withoutNpuFigures(const char* title, ChartKind missing, Figure instead) const
    {
        if (!hasModelResult())
            return withoutResult();
        if (isRunning())
            return {"Measuring " + name() + "…", "The NPU's counts follow the times."};
        return {title, adviceOf(missing), m_steps.toMeasure(Wanted::NpuFigures), std::move(instead)};
    }

    PageGap withoutTrace(const char* title, const char* text, NextSteps ways) const
    {
        if (m_bench.isBusy() && !m_bench.isWatching())
            return {"Working…", text};
        return {title, text, std::move(ways)};
    }

    const Library& m_library;
    const Bench& m_bench;
    const StepMaker& m_steps;
    ResultPtr m_selected;
    std::optional<ModelEntry> m_entry;
};

} // namespace

std::optional<PageGap> gapIn(ViewKind page, const Library& library, const Bench& bench, const StepMaker& steps)
{
    const GapFinder finder(library, bench, steps);
    switch (page) {
    case ViewKind::Overview:
        return finder.inModels();
    case ViewKind::Layers:
    case ViewKind::Operators:
    case ViewKind::Graph:
        return finder.inLayers(page == ViewKind::Graph);
    case ViewKind::Memory:
        return finder.inMemory();
    case ViewKind::Efficiency:
        return finder.inEfficiency();
    case ViewKind::Compiler:
        return finder.inCompiler();
    case ViewKind::Frame:
        return finder.inFrame();
    case ViewKind::Pipeline:
        return finder.inPipeline();
    case ViewKind::System:
        return finder.inSystem();
    case ViewKind::Variants:
        return finder.inVariants();
    case ViewKind::Findings:
    case ViewKind::Compare:
        break;
    }
    return finder.inImprove();
}

} // namespace npuscope
