#include "ui/views/next_steps.h"

#include "core/text/strings.h"
#include "remote/jobs/backends/backend.h"
#include "ui/dialogs/board_dialogs.h"
#include "ui/dialogs/example_trace.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/dialogs/trace_dialog.h"
#include "ui/dialogs/try_samples.h"

#include <algorithm>

namespace npuscope {
namespace {

/// An estimate runs no program and has no load to watch.
void leaveEstimateTarget(Bench& bench)
{
    if (bench.current().config().isEstimate())
        bench.chooseBoard(bench.boards().front().displayName());
}

} // namespace

StepMaker::StepMaker(QWidget* parent, Library& library, Bench& bench)
    : m_parent(parent)
    , m_library(library)
    , m_bench(bench)
{
}

NextStep StepMaker::toAddBoard() const
{
    return {"Connect a Board…", "Measure on an NXP i.MX or a TI board over SSH. Nothing needs installing on it.",
            [*this] { editBoard(m_parent, m_bench, std::nullopt); }};
}

NextStep StepMaker::toTrySamples() const
{
    return {
        "Try the Samples",
        "No board needed: three face models, estimated layer by layer for the i.MX 93's NPU, and under Frame a slow "
        "application to trace.",
        [*this] { trySamples(m_parent, m_library, m_bench); }};
}

NextStep StepMaker::toOpenFiles(const char* label) const
{
    return {label, "Saved runs, other tools' logs, or TFLite and ONNX models. You can also drop them on the window.",
            [*this] {
                askForFiles(m_parent,
                            [&library = m_library](const std::vector<Path>& paths) { library.addPaths(paths); });
            }};
}

NextSteps StepMaker::waysIn() const
{
    return {toAddBoard(), toTrySamples(), toOpenFiles("Open Results…")};
}

NextSteps StepMaker::toAddModels() const
{
    NextSteps steps{toOpenFiles("Add a Model…")};
    steps.front().hint = "A TFLite or an ONNX file. You can also drop it on the window.";
    if (!m_bench.current().config().isLocal())
        steps.push_back({"Add from the Board…", "Pick from the models that are on the board already.",
                         [*this] { pickBoardModels(m_parent, m_library, m_bench); }});
    steps.push_back(toTrySamples());
    return steps;
}

NextSteps StepMaker::toMeasure(Wanted wanted) const
{
    const bool needsNpu = wanted != Wanted::AnyTime;
    const auto entry = m_library.model(m_library.workspace().selectedModel);
    if (!entry || !entry->source || entry->problem)
        return toAddModels();
    const auto measureOn = [&bench = m_bench, name = entry->name](const std::string& target) {
        return [&bench, name, target] {
            bench.chooseBoard(target);
            bench.measure({name});
        };
    };
    const auto& connection = m_bench.current();
    const auto& config = connection.config();
    const bool isConnected = connection.state() == BoardConnection::State::Connected;
    const bool lacksNpu = isConnected ? !connection.probe().board.npu : config.isLocal();
    NextSteps steps;
    if (!config.isEstimate() && !(needsNpu && lacksNpu))
        steps.push_back({"Measure on " + printable(config.displayName()), "Runs the model there, as set under Options.",
                         [&bench = m_bench, name = entry->name] { bench.measure({name}); }});
    const bool isCompilable = entry->info && entry->info->format == ModelFormat::TfLite && !entry->info->isCompiled();
    if (isCompilable && !entry->source->onBoard && wanted != Wanted::NpuMeasurement)
        steps.push_back({"Estimate with " + modelCompiler().name, "No board needed: the compiler's own estimate.",
                         measureOn(estimateTarget().displayName())});
    if (const auto& saved = m_library.workspace().boards; config.isLocal() && !saved.empty())
        steps.push_back({"Measure on " + printable(saved.back().displayName()), "Connects, and runs the model there.",
                         measureOn(saved.back().displayName())});
    else if (config.isLocal() || (needsNpu && lacksNpu))
        steps.push_back(toAddBoard());
    return steps;
}

NextSteps StepMaker::toSelectModel() const
{
    const auto results = m_library.shownResults();
    const auto& models = m_library.workspace().models;
    const auto layered = std::ranges::find_if(results, [](const ResultPtr& run) { return !run->layers.empty(); });
    if (layered != results.end())
        return {{"Show " + printable((*layered)->name), "Selects that model.",
                 [&library = m_library, id = (*layered)->id] { library.selectRun(id); }}};
    if (models.empty())
        return {};
    return {{"Show " + printable(models.front().name), "Selects that model.",
             [&library = m_library, name = models.front().name] { library.selectModel(name); }}};
}

NextStep StepMaker::toTrace() const
{
    return {"Trace Your Own…", "Runs your application or GStreamer pipeline, unchanged, and times every frame.",
            [*this] {
                leaveEstimateTarget(m_bench);
                askWhatToTrace(m_parent, m_library, m_bench);
            }};
}

NextStep StepMaker::toTraceExample() const
{
    return {"Trace the Example", "A small face application with three slow functions to find.",
            [*this] { traceExample(m_parent, m_library, m_bench); }};
}

NextStep StepMaker::toWatch() const
{
    return {"Watch", "Follows the board, or this computer, without measuring a model.", [&bench = m_bench] {
                leaveEstimateTarget(bench);
                bench.watch();
            }};
}

} // namespace npuscope
