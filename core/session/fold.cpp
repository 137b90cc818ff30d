#include "core/run/run.h"

#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/mlia.h"
#include "core/events/limits.h"
#include "core/readers/board_facts.h"
#include "core/readers/tool_output.h"
#include "core/text/input_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

constexpr std::array<std::string_view, 8> sourceNames{"board", "estimate", "log",         "report",
                                                      "model", "system",   "application", "pipeline"};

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
    run.countsAreLabelled = event["counts_are_labelled"].flag();
}

void foldSamples(Run& run, const Event& event)
{
    auto& pass = run.passes.back();
    auto total = event["ns"].items().size();
    for (const auto& other : run.passes)
        total += other.kind == pass.kind ? other.nanoseconds.size() : 0;
    checkSampleCount(total);
    const bool isLatency = pass.kind == "latency";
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
    pass.isLogShortened = pass.kind == "log";
}

/// One piece of an imported log, which carries on from the piece before.
void foldLogText(Pass& pass, const Event& event, bool isTidl)
{
    if (isTidl) {
        continueTidlText(event.payload, pass.tidl);
    } else {
        readDelegateText(event.payload, pass.delegate, pass.inferences);
        pass.inferences.groupEvery(pass.delegate.operatorsPerInference());
        pass.events = pass.delegate.events();
    }
    keepEndsOfLog(pass, event.payload);
}

void foldText(Pass& pass, const Event& event, bool isTidl)
{
    const bool isTimed = event.fields.has("invocation") && event["stream"].text() == "stdout";
    if (isTidl) {
        const auto earlier = pass.tidl.tables.size();
        readTidlText(event.payload, pass.tidl);
        if (isTimed)
            return;
        if (pass.kind != "log") {
            pass.tidl.tables.resize(earlier);
            pass.tidl.openHeader.clear();
        }
    } else if (event.fields.has("operators")) {
        pass.delegate = {};
        pass.inferences = {};
        readDelegateText(event.payload, pass.delegate, pass.inferences);
        pass.inferences.groupEvery(static_cast<std::size_t>(std::max(1, event["operators"].smallInteger())));
    } else if (isTimed) {
        DelegateText own;
        readDelegateText(event.payload, own, pass.inferences);
        pass.inferences.endInference();
        return;
    }
    keepEndsOfLog(pass, event.payload);
}

void foldIntoPass(Run& run, const Event& event)
{
    auto& pass = run.passes.back();
    if (event.type == "samples") {
        foldSamples(run, event);
    } else if (event.type == "nodes") {
        foldNodes(pass, event);
    } else if (event.type == "text") {
        foldText(pass, event, run.tidl.has_value());
    } else if (event.type == "log_text") {
        foldLogText(pass, event, run.tidl.has_value());
    } else if (event.type == "subgraphs") {
        pass.subgraphReadings.push_back(event.fields);
    } else if (event.type == "profile") {
        pass.profile = readOrtProfile(event.payload);
    } else if (event.type == "tensors" && run.model) {
        run.model = std::make_shared<const ModelInfo>(withTensors(*run.model, event));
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

void foldVelaFile(Run& run, const Event& event)
{
    auto& compilation = run.compilation;
    const auto kind = event["kind"].text();
    if (kind == "summary") {
        compilation.summary = readVelaSummary(event.payload);
        noteAccelerator(run, compilation.summary->accelerator);
    } else if (kind == "per_layer") {
        compilation.estimates = readVelaRows(event.payload);
    } else if (kind == "debug_database") {
        compilation.database = readDebugDatabase(event.payload);
    } else if (kind == "console") {
        compilation.console = event.payload;
    }
}

Problem problemOf(const Event& event)
{
    return {event["code"].text(), event["cause"].text(), event["remedy"].text()};
}

// Each of the functions below returns false for an event of another kind.

/// What was measured, and on what.
bool foldSubject(Run& run, const Event& event)
{
    const auto& type = event.type;
    if (type == "npuscope-run") {
        foldHeader(run, event);
    } else if (type == "board") {
        run.board = readBoardFacts(event.fields);
    } else if (type == "runtime") {
        run.runtime = readRuntimeFacts(event.fields);
    } else if (type == "model") {
        run.model = std::make_shared<const ModelInfo>(modelFromEvent(event));
        for (auto& pass : run.passes) {
            if (pass.inferences.isLogged() && !run.model->partitions.empty())
                pass.inferences.groupEvery(run.model->partitions.size());
        }
    } else if (type == "vela") {
        run.compilation = {.version = event["version"].text(), .ranOn = event["ran_on"].text()};
    } else if (type == "vela_file") {
        foldVelaFile(run, event);
    } else if (type == "original_model") {
        run.compilation.original = modelFromEvent(event);
    } else if (type == "tidl" || type == "tidl_file") {
        foldTidlArtifacts(run.tidl ? *run.tidl : run.tidl.emplace(), event);
    } else {
        return false;
    }
    return true;
}

/// What happened on the way.
bool foldCourse(Run& run, const Event& event)
{
    const auto& type = event.type;
    if (type == "system" || type == "system_files") {
        foldSystem(run.system, event, run.board, !run.passes.empty() && run.passes.back().kind == "latency");
    } else if (type == "companions") {
        run.companions = event["names"].texts();
    } else if (type == "final_clock") {
        run.finalClockHz = event["hz"].number();
    } else if (type == "inputs" || type == "outputs") {
        foldTrial(run.trial, event);
    } else if (type == "pass") {
        run.passes.push_back({.kind = event["kind"].text()});
        if (event.fields.has("events"))
            run.passes.back().events = event["events"].smallIntegers();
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
bool foldRemark(Run& run, const Event& event)
{
    if (event.type == "renamed")
        run.name = event["name"].text(run.name);
    else if (event.type == "experiment")
        run.experiment = experimentFromEvent(event);
    else if (event.type == "stated")
        run.stated = statedFromEvent(event, run.stated);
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
    else if (event.type == "output")
        (event["stream"].text() == "stderr" ? run.launched.errors : run.launched.output) += event.payload;
    else if (event.type == "trace")
        run.calls.read(event.payload);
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
    } else if (event.type == "accelerator") {
        noteAccelerator(run, event["name"].text());
    } else if (event.type == "mlia") {
        foldMlia(run, event);
    } else if (event.type == "given") {
        for (const auto& metric : metricsFromJson(event["metrics"]))
            run.given.set(metric);
    } else {
        return false;
    }
    return true;
}

} // namespace

std::string_view sourceName(RunSource source)
{
    return sourceNames.at(static_cast<std::size_t>(source));
}

RunSource sourceNamed(std::string_view name)
{
    const auto* source = std::ranges::find(sourceNames, name);
    return source == sourceNames.end() ? RunSource::Report : static_cast<RunSource>(source - sourceNames.begin());
}

void checkStated(const Run& run, const Stated& stated)
{
    if (!stated.events)
        return;
    if (run.countsAreLabelled && stated.events->size() != labelledEvents.size())
        throw BadInput("events-count", "A PMU summary has four counters.",
                       "State four events, in the order of its rows.");
    auto events = *stated.events;
    std::erase(events, 0);
    for (const auto& pass : run.passes) {
        if (pass.kind == "log" && pass.events && !pass.events->empty() && *pass.events != events)
            throw BadInput("events-differ",
                           fmt::format("The log says that it counted events {}, not {}.", fmt::join(*pass.events, ","),
                                       fmt::join(events, ",")),
                           "Leave the events out: the log's own are used.");
    }
}

void noteAccelerator(Run& run, const std::string& accelerator)
{
    run.accelerator = accelerator;
    run.isForOtherNpu = accelerator != imx93().accelerator;
}

void fold(Run& run, const Event& event)
{
    for (const auto part : {foldSubject, foldCourse, foldRemark, foldLaunch, foldImport}) {
        if (part(run, event))
            return;
    }
    if (!run.passes.empty())
        foldIntoPass(run, event);
}

Run fold(const std::vector<Event>& events)
{
    Run run;
    for (const auto& event : events)
        fold(run, event);
    return run;
}

} // namespace npuscope
