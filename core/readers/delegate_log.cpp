#include "core/readers/import.h"

#include "core/model/chip.h"
#include "core/run/run.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// The log does not mark where an inference ends. A Vela-compiled model prints once for each delegated node; it has
/// few, and more than one only with CPU nodes beside them. A model compiled on the board prints once a partition.
int operatorsPerInference(const std::optional<Delegation>& delegation)
{
    constexpr int mostCompiledOperators = 8;
    if (!delegation)
        return 1;
    const auto& [delegated, nodes, partitions] = *delegation;
    return std::max(1, delegated <= mostCompiledOperators && delegated < nodes ? delegated : partitions);
}

/// The delegate ends every line, so a last line without an end may have lost digits. A log that was pasted has no
/// last line end either, so the number is kept if it is as long as the shortest before it.
std::string withoutCutLine(const std::string& text, RunEvents& events)
{
    const auto start = text.rfind('\n') + 1;
    const auto line = std::string_view(text).substr(start);
    const auto last = readDelegateText(line);
    std::vector<std::size_t> lengths;
    for (const auto& reading : readDelegateText(text).readings)
        lengths.push_back(std::to_string(reading.cycles.value_or(0)).size());
    const bool endsInCycles = !last.readings.empty() && last.readings[0].cycles;
    if (endsInCycles && lengths.size() == 1)
        events.push_back(
            noteEvent({"log-cut-off", "The log's only cycle count has no line end after it, and may have lost digits.",
                       "Check it against the original."}));
    const bool isShort =
        endsInCycles && lengths.size() > 1 && lengths.back() < *std::min_element(lengths.begin(), lengths.end() - 1);
    if (!isShort && (last.damagedLines.empty() || contains(line, ",qread:")))
        return text;
    events.push_back(noteEvent({"log-cut-off", "The log ends in the middle of a line, which was left out.", ""}));
    return text.substr(0, start);
}

/// The application that made the log has errors of its own.
bool isRuntimeError(const std::string& error)
{
    const auto text = lowered(error);
    return std::ranges::any_of(std::array{"ethos", "node number", "required_bytes", "vela", "failed to build model"},
                               [&](const char* sign) { return contains(text, sign); });
}

} // namespace

RunEvents importDelegateLog(const std::string& name, const std::string& text, const std::string& companion)
{
    RunEvents events{runHeader(name, RunSource::Log, "Delegate log")};
    const auto whole = withoutCutLine(text, events);
    const auto both = companion + "\n" + whole;
    const auto log = readDelegateText(both);
    const bool hasFailed = std::ranges::any_of(log.errors, isRuntimeError);
    if (log.readings.empty() && !hasFailed)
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
    given.set("npu_clock", Value::assumedClock(imx93().assumedClockHzByDriveMode.front()));
    events.push_back(givenEvent(given));

    auto& pass = events.emplace_back("pass", Json::Object{{"kind", "log"}});
    if (log.events)
        pass.fields.set("events", Json::arrayOf(*log.events));
    events.emplace_back("text", Json::Object{{"operators", operatorsPerInference(log.delegation)}}, both);
    events.emplace_back("done", Json::Object{{"outcome", hasFailed ? "failed" : "ok"}});
    events.push_back(endEvent());
    // Several models may well have the same number of nodes, but hardly the same cycles.
    if (log.isMixed || (log.delegationCount > 1 && cycleSpread(fold(events).passes.front()) > 1.1))
        throw BadInput("mixed-log",
                       name + " holds output from more than one model or set of events, and its counts carry no label.",
                       "Save each model's output in a file of its own.");
    return events;
}

} // namespace npuscope
