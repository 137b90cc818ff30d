#include "core/accelerators/tidl/fold.h"

#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

/// The firmware lists every unit that any SoC has. One gets a series once it has worked, with its idle time until then.
void addUnitLoad(SystemLog& log, const std::string& name, Point load, const std::vector<double>& earlierTimes)
{
    if (std::ranges::count(log.series, name, &SystemSeries::name) == 0) {
        if (load.y == 0)
            return;
        for (const double seconds : earlierTimes)
            log.add(SystemSeries::Kind::Load, name, {seconds, 0});
    }
    log.add(SystemSeries::Kind::Load, name, load);
}

/// The part of a `system` event that TI's libraries gave.
void foldTiLoad(TidlState& state, SystemLog& log, const Event& event)
{
    using Kind = SystemSeries::Kind;
    const double seconds = event["ms"].number().value_or(0) / 1000;
    for (const auto& [core, load] : event["cores"].members())
        log.add(Kind::Load, "C7x core " + std::string(after(core, "_").value_or(core)),
                {seconds, load.number().value_or(0) / 100}, metric::c7xLoad);
    for (const auto& [name, times] : event["accelerators"].members()) {
        if (const auto& pair = times.items(); pair.size() == 2 && pair[1].number() > 0)
            addUnitLoad(log, std::string(trimmed(name)),
                        {seconds, 100 * pair[0].number().value_or(0) / *pair[1].number()}, state.loadTimes);
    }
    if (event.fields.has("accelerators"))
        state.loadTimes.push_back(seconds);
    if (const auto& ddr = event["ddr"].items(); ddr.size() == 2) {
        log.add(Kind::Bandwidth, "read", {seconds, ddr[0].number().value_or(0)});
        log.add(Kind::Bandwidth, "written", {seconds, ddr[1].number().value_or(0)});
    }
}

void foldRuntimeText(TidlText& text, const Pass& pass, const Event& event)
{
    const auto earlier = text.tables.size();
    readTidlText(event.payload, text);
    // On a board, tables outside the timed inferences are from the first run, which is slower.
    if (!isTextOfTimedInference(event) && pass.kind != PassKind::Log) {
        text.tables.resize(earlier);
        text.openHeader.clear();
    }
}

} // namespace

bool isTidlEvent(const Event& event)
{
    // TI's data sheets are the only source that names no accelerator in this event.
    const bool isFromDataSheet = event.type == "accelerator" && event["name"].text().empty();
    return event.type == "tidl" || event.type == "tidl_file" || isFromDataSheet;
}

void foldTidlEvent(TidlState& state, Run& run, const Event& event)
{
    const auto& type = event.type;
    state.passes.resize(run.passes.size());
    if (type == "board")
        state.board = readTiFacts(event.fields);
    else if (type == "system")
        foldTiLoad(state, run.system, event);
    else if (type == "tidl" || type == "tidl_file")
        foldTidlArtifacts(state.artifacts ? *state.artifacts : state.artifacts.emplace(), event);

    if (state.passes.empty() || !state.artifacts)
        return;
    auto& pass = state.passes.back();
    if (type == "text")
        foldRuntimeText(pass.text, run.passes.back(), event);
    else if (type == "log_text")
        continueTidlText(event.payload, pass.text);
    else if (type == "subgraphs")
        pass.subgraphReadings.push_back(event.fields);
}

} // namespace npuscope
