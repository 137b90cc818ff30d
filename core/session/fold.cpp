#include "core/session/fold.h"

#include "core/accelerators/accelerator.h"
#include "core/events/limits.h"
#include "core/readers/board_facts.h"
#include "core/readers/ort_profile.h"
#include "core/session/importers.h"
#include "core/text/input_text.h"

#include <algorithm>

namespace npuscope {
namespace {

void foldHeader(Run& run, const Event& event)
{
    if (const auto format = event["format"].integer(); format > runFormat) {
        throw BadInput("newer-format",
                       "The run has format " + std::to_string(format) + "; this npuscope reads up to format "
                           + std::to_string(runFormat) + ".",
                       "Open it with a newer npuscope.");
    }
    run.id = event["id"].text();
    run.name = event["name"].text();
    run.started = event["started"].text();
    run.source = sourceNamed(event["source"].text());
    run.target = event["target"].text();
    run.settings = settingsFromJson(event["settings"]);
}

void foldSamples(Run& run, const Event& event)
{
    auto& pass = run.passes.back();
    auto total = event["ns"].items().size();
    for (const auto& other : run.passes)
        total += other.kind == pass.kind ? other.nanoseconds.size() : 0;
    checkSampleCount(total);
    const bool isLatency = pass.kind == PassKind::Latency;
    for (const auto& sample : event["ns"].items()) {
        const auto nanoseconds = sample.integer(-1);
        if (nanoseconds < 0)
            continue;
        pass.nanoseconds.push_back(nanoseconds);
        if (isLatency)
            run.latency.add(static_cast<double>(nanoseconds) / 1e6);
    }
}

void foldNodes(Pass& pass, const Event& event)
{
    const auto indexes = event["index"].smallIntegers();
    const auto& times = event["ns"].items();
    if (pass.nodeInferences == 0) {
        auto names = event["names"].texts();
        names.resize(indexes.size());
        for (std::size_t i = 0; i < indexes.size(); ++i)
            pass.nodes.push_back({indexes[i], std::move(names[i])});
    }
    // The main subgraph runs the same nodes in the same order every time; anything else cannot be summed.
    if (times.size() != indexes.size() || !std::ranges::equal(indexes, pass.nodes, {}, {}, &NodeTotal::index))
        return;
    for (std::size_t i = 0; i < times.size(); ++i)
        pass.nodes[i].nanoseconds += times[i].number().value_or(0);
    pass.nodeWallNanoseconds += event["wall_ns"].number().value_or(0);
    ++pass.nodeInferences;
}

/// The start says how the runtime was set up and the end why it failed; the middle of a flood says nothing.
void keepEndsOfLog(Pass& pass, std::string_view text)
{
    constexpr auto kept = limits::mebibyte / 8;
    if (pass.isLogShortened && text.size() >= kept) {
        pass.log.replace(pass.log.size() - kept, kept, text.substr(text.size() - kept));
        return;
    }
    pass.log += text;
    if (pass.log.size() <= 3 * kept && !pass.isLogShortened)
        return;
    pass.log.replace(kept, pass.log.size() - 2 * kept, "\n[…]\n");
    pass.isLogShortened = pass.kind == PassKind::Log;
}

void foldIntoPass(Run& run, const Event& event)
{
    auto& pass = run.passes.back();
    if (event.type == "samples") {
        foldSamples(run, event);
    } else if (event.type == "nodes") {
        foldNodes(pass, event);
    } else if (event.type == "text" || event.type == "log_text") {
        if (!isTextOfTimedInference(event))
            keepEndsOfLog(pass, event.payload);
    } else if (event.type == "profile") {
        pass.profile = readOrtProfile(event.payload);
    } else if (event.type == "tensors" && run.model) {
        run.model = std::make_shared<const ModelInfo>(withTensors(*run.model, event));
    } else if (event.type == "shapes" && run.model) {
        run.model = std::make_shared<const ModelInfo>(withShapes(*run.model, event));
    } else if (event.type == "loaded") {
        pass.loadNanoseconds = event["load_ns"].number();
        pass.firstNanoseconds = event["first_ns"].number();
    } else if (event.type == "pace") {
        pass.paces.push_back({event["serial_ns"].number().value_or(0), event["parallel_ns"].number().value_or(0)});
    } else if (event.type == "error") {
        pass.error = event.fields;
    } else if (event.type == "done") {
        pass.done = event.fields;
    }
}

Problem problemOf(const Event& event)
{
    return {event["code"].text(), event["cause"].text(), event["remedy"].text()};
}

void foldBoard(Run& run, const Event& event)
{
    run.board = readBoardFacts(event.fields);
    for (const auto* family : acceleratorFamilies()) {
        if (!run.accelerator && family->id() == run.board.family)
            run.accelerator.reset(family->makeRecord().release());
    }
}

void foldModel(Run& run, const Event& event)
{
    auto model = modelFromEvent(event);
    // A compiler may drop the signatures' names, but what it compiles is still the main subgraph.
    if (run.model && model.signatures.empty()) {
        model.signatures = run.model->signatures;
        model.signature = run.model->signature;
    }
    run.model = std::make_shared<const ModelInfo>(std::move(model));
}

void foldToolOutput(Run& run, const Event& event)
{
    for (const auto& importer : importers()) {
        if (importer.foldOutput && importer.id == event["tool"].text())
            importer.foldOutput(run, event);
    }
}

// Each of the functions below returns false for an event of another kind.

/// What was measured, and on what.
bool foldSetUp(Run& run, const Event& event)
{
    const auto& type = event.type;
    if (type == "npuscope-run") {
        foldHeader(run, event);
    } else if (type == "board") {
        foldBoard(run, event);
    } else if (type == "runtime") {
        run.runtime = readRuntimeFacts(event.fields);
    } else if (type == "model") {
        foldModel(run, event);
    } else {
        return false;
    }
    return true;
}

/// What happened on the way.
bool foldProgress(Run& run, const Event& event)
{
    const auto& type = event.type;
    if (type == "system" || type == "system_files") {
        foldSystem(run.system, event, run.board, !run.passes.empty() && run.passes.back().kind == PassKind::Latency);
    } else if (type == "companions") {
        run.companions = event["names"].texts();
    } else if (type == "final_clock") {
        run.finalClockHz = event["hz"].number();
    } else if (type == "inputs" || type == "outputs" || type == "folder_outputs") {
        foldRecordedOutputs(run.recordedOutputs, event);
    } else if (type == "pass") {
        run.passes.push_back({.kind = passNamed(event["kind"].text())});
    } else if (type == "problem") {
        run.problems.push_back(problemOf(event));
        run.hasBadInput |= event["bad_input"].flag();
    } else if (type == "note") {
        run.notes.push_back(problemOf(event));
    } else if (type == "end") {
        run.ending = event["ending"].text("finished");
    } else {
        return false;
    }
    return true;
}

/// What the user says about the run.
bool foldAnnotation(Run& run, const Event& event)
{
    if (event.type == "renamed")
        run.name = event["name"].text(run.name);
    else if (event.type == "experiment")
        run.experiment = experimentFromEvent(event);
    else if (event.type == "variant")
        run.variant = variantFromEvent(event);
    else if (event.type == "refused_change")
        run.refusedChanges.push_back(refusedChangeFromEvent(event));
    else if (event.type == "stated")
        run.supplied = suppliedFactsFromEvent(event, run.supplied);
    else if (event.type == "frame")
        run.frame = frameFromJson(event["frame"]);
    else
        return false;
    return true;
}

bool foldLaunch(Run& run, const Event& event)
{
    if (event.type == "launch")
        run.launched.launch = launchFromJson(event.fields);
    else if (event.type == "output" && event["stream"].text() == "gstreamer")
        run.pipeline.debugLog += event.payload;
    else if (event.type == "output")
        (event["stream"].text() == "stderr" ? run.launched.errors : run.launched.output) += event.payload;
    else if (event.type == "trace")
        run.calls.read(event.payload);
    else if (event.type == "stack_names" || event.type == "stacks")
        run.stacks.read(event.payload);
    else if (event.type == "usage")
        run.usage.read(event);
    else if (event.type == "source")
        run.stacks.readSource(event);
    else if (event.type == "tracer_records")
        foldPipeline(run.pipeline, event);
    else if (event.type == "launch_done")
        run.launched.done = event.fields;
    else
        return false;
    return true;
}

bool foldImport(Run& run, const Event& event)
{
    if (event.type == "tool_output") {
        foldToolOutput(run, event);
    } else if (event.type == "given") {
        for (const auto& metric : metricsFromJson(event["metrics"]))
            run.given.set(metric);
    } else {
        return false;
    }
    return true;
}

void foldForAnyAccelerator(Run& run, const Event& event)
{
    for (const auto part : {foldSetUp, foldProgress, foldAnnotation, foldLaunch, foldImport}) {
        if (part(run, event))
            return;
    }
    if (!run.passes.empty())
        foldIntoPass(run, event);
}

} // namespace

void checkSuppliedFacts(const Run& run, const SuppliedFacts& supplied)
{
    recordOf(run).checkSuppliedFacts(supplied);
}

void fold(Run& run, const Event& event)
{
    for (const auto* family : acceleratorFamilies()) {
        if (!run.accelerator && family->claims(event))
            run.accelerator.reset(family->makeRecord().release());
    }
    foldForAnyAccelerator(run, event);
    if (run.accelerator)
        run.accelerator->fold(run, event);
}

Run fold(const std::vector<Event>& events)
{
    Run run;
    for (const auto& event : events)
        fold(run, event);
    return run;
}

} // namespace npuscope
