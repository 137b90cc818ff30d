#include "core/readers/import.h"

#include "core/model/chip.h"
#include "core/run/run.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

/// The log does not mark where an inference ends. A Vela-compiled model prints once for each delegated node, and
/// has few. A model compiled on the board has many, which become one operator per partition.
int operatorsPerInference(const std::optional<Delegation>& delegation)
{
    constexpr int mostCompiledOperators = 8;
    if (!delegation)
        return 1;
    return std::max(
        1, delegation->delegatedNodes <= mostCompiledOperators ? delegation->delegatedNodes : delegation->partitions);
}

std::optional<std::vector<int>> chooseEvents(const DelegateText& log, const ImportOptions& options)
{
    if (!options.events)
        return log.events;
    auto events = *options.events;
    std::erase(events, 0);
    if (log.events && *log.events != events && !log.events->empty()) {
        throw BadInput("events-differ",
                       fmt::format("The log says that it counted events {}, not {}.", fmt::join(*log.events, ","),
                                   fmt::join(events, ",")),
                       "Leave the events out: the log's own are used.");
    }
    return events;
}

/// The delegate ends every line, so a last line without an end may have lost digits.
std::string withoutCutLine(const std::string& text, RunEvents& events)
{
    const auto start = text.rfind('\n') + 1;
    const auto last = readDelegateText(std::string_view(text).substr(start));
    if (last.readings.empty() && last.damagedLines.empty())
        return text;
    const auto earlier = readDelegateText(std::string_view(text).substr(0, start)).readings;
    const auto digitsOf = [](const NpuReading& reading) { return std::to_string(reading.cycles.value_or(0)).size(); };
    const bool isWhole = last.damagedLines.empty()
        && (!last.readings[0].cycles || earlier.size() < 2
            || digitsOf(last.readings[0]) >= digitsOf(earlier[earlier.size() - 2]));
    if (isWhole || contains(std::string_view(text).substr(start), ",qread:"))
        return text;
    events.push_back(noteEvent({"log-cut-off", "The log ends in the middle of a line, which was left out.", ""}));
    return text.substr(0, start);
}

} // namespace

RunEvents importDelegateLog(const std::string& name, const std::string& text, const std::string& companion,
                            const ImportOptions& options)
{
    RunEvents events{runHeader(name, RunSource::Log, "Delegate log")};
    const auto whole = withoutCutLine(text, events);
    const auto both = companion + "\n" + whole;
    const auto log = readDelegateText(both);
    if (log.isMixed)
        throw BadInput("mixed-log",
                       name + " holds output from more than one model or set of events, and its counts carry no label.",
                       "Save each model's output in a file of its own.");
    if (log.readings.empty() && log.errors.empty())
        throw BadInput("no-counts", name + " holds the Ethos-U delegate's messages but no counts.",
                       "Run with the delegate option enable_cycle_counter:true, and save standard output as well.");
    if (const auto damaged = readDelegateText(whole).damagedLines; !damaged.empty()) {
        events.push_back(noteEvent(
            {"log-damaged",
             fmt::format("{} of the log, first line {}, cannot be read and {} left out.",
                         formatCounted(damaged.size(), "line"), damaged.front(), damaged.size() == 1 ? "was" : "were"),
             ""}));
    }

    Metrics given;
    given.set("npu_clock",
              options.clockHz ? Value(*options.clockHz, Origin::Entered)
                              : Value::assumedClock(imx93().assumedClockHzByDriveMode.front()));
    events.push_back(givenEvent(given));

    const int operators = operatorsPerInference(log.delegation);
    if (operators > 1)
        events.push_back(noteEvent(
            {"operators-summed",
             fmt::format("The model has {0} NPU operators, so every {0} readings were added up as one inference.",
                         operators),
             ""}));
    auto& pass = events.emplace_back("pass", Json::Object{{"kind", "log"}});
    if (const auto counted = chooseEvents(log, options))
        pass.fields.set("events", Json::arrayOf(*counted));
    events.emplace_back("text", Json::Object{{"operators", operators}}, both);
    events.emplace_back("done", Json::Object{{"outcome", log.errors.empty() ? "ok" : "failed"}});
    events.push_back(endEvent());
    return events;
}

} // namespace npuscope
