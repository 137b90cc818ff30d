#include "core/accelerators/ethos/fold.h"

#include "core/accelerators/ethos/board_facts.h"
#include "core/accelerators/ethos/delegated_work.h"
#include "core/accelerators/ethos/mlia.h"

#include <algorithm>

namespace npuscope {
namespace {

void foldVelaFile(EthosState& state, const Event& event)
{
    auto& compilation = state.compilation;
    const auto kind = event["kind"].text();
    if (kind == "summary") {
        compilation.summary = readVelaSummary(event.payload);
        state.npuId = compilation.summary->accelerator;
    } else if (kind == "per_layer") {
        compilation.estimates = readVelaRows(event.payload);
    } else if (kind == "debug_database") {
        compilation.database = readDebugDatabase(event.payload);
        clearFusedRows(compilation.estimates, compilation.database->isRowFused);
    } else if (kind == "console") {
        compilation.console = event.payload;
    }
}

void foldDelegateText(EthosPass& pass, const Event& event)
{
    if (event.type == "log_text") {
        // One piece of an imported log, which carries on from the piece before.
        readDelegateText(event.payload, pass.delegate, pass.inferences);
        pass.inferences.groupEvery(pass.delegate.operatorsPerInference());
        pass.events = pass.delegate.events();
    } else if (event.fields.has("operators")) {
        // A whole imported log.
        pass.delegate = {};
        pass.inferences = {};
        readDelegateText(event.payload, pass.delegate, pass.inferences);
        pass.inferences.groupEvery(static_cast<std::size_t>(std::max(1, event["operators"].smallInteger())));
    } else if (isTextOfTimedInference(event)) {
        DelegateText own;
        readDelegateText(event.payload, own, pass.inferences);
        pass.inferences.endInference();
    }
}

/// A log marks no inference's end, so its model has to say how many readings each has.
void groupLoggedReadings(EthosState& state, const Run& run)
{
    const auto jobs = delegatedWorkOf(run).jobs.size();
    for (auto& pass : state.passes) {
        if (pass.inferences.isLogged() && jobs > 0)
            pass.inferences.groupEvery(jobs);
    }
}

bool isBenchmarkOutput(const Event& event)
{
    return event.type == "tool_output" && event["tool"].text() == "benchmark_model";
}

/// Reports and delegate logs name no accelerator where they mean the i.MX 93's.
bool givesNpuFigures(const Event& event)
{
    return std::ranges::any_of(event["metrics"].items(),
                               [](const Json& metric) { return metric["name"].text().starts_with("npu_"); });
}

} // namespace

bool isEthosEvent(const Event& event)
{
    const auto& type = event.type;
    if (type == "npuscope-run")
        return event["counts_are_labelled"].flag();
    if (type == "model")
        return !event["partitions"].items().empty();
    if (type == "pass")
        return !event["events"].items().empty();
    if (type == "given")
        return givesNpuFigures(event);
    if (type == "accelerator")
        return !event["name"].text().empty();
    if (type == "text" || isBenchmarkOutput(event))
        return looksLikeDelegateText(event.payload);
    return type == "vela" || type == "vela_file" || type == "mlia";
}

void foldEthosEvent(EthosState& state, Run& run, const Event& event)
{
    const auto& type = event.type;
    if (type == "npuscope-run") {
        state.countsAreLabelled = event["counts_are_labelled"].flag();
    } else if (type == "pass") {
        auto& pass = state.passes.emplace_back(EthosPass{.kind = run.passes.back().kind});
        if (event.fields.has("events"))
            pass.events = event["events"].smallIntegers();
    } else if ((type == "text" || type == "log_text") && !run.passes.empty()) {
        if (state.passes.empty())
            state.passes.push_back({.kind = run.passes.back().kind, .events = std::vector<int>{}});
        foldDelegateText(state.passes.back(), event);
        // A piece of a large log is searched only if reading it has shown that it holds that line.
        if (!state.delegation && (type == "text" || state.passes.back().delegate.delegation))
            state.delegation = firstDelegationIn(event.payload);
    } else if (type == "board") {
        state.driveMode = driveModeOf(event.fields);
    } else if (type == "model") {
        groupLoggedReadings(state, run);
    } else if (type == "vela") {
        state.compilation = {.version = event["version"].text(), .ranOn = event["ran_on"].text()};
    } else if (type == "vela_file") {
        foldVelaFile(state, event);
    } else if (type == "original_model") {
        state.compilation.original = modelFromEvent(event);
    } else if (type == "accelerator") {
        state.npuId = event["name"].text();
    } else if (type == "mlia") {
        foldMlia(run, event);
    } else if (isBenchmarkOutput(event)) {
        if (const auto delegation = readDelegateText(event.payload).delegation)
            run.runtime.delegate = delegation->delegatedNodes > 0 ? "Ethos-U" : "";
    }
}

} // namespace npuscope
