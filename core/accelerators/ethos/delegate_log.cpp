#include "core/accelerators/ethos/tool_output.h"

#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/state.h"
#include "core/session/run_import.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// The delegate ends every line, so a last line without an end may have lost digits. A log that was pasted has no
/// last line end either, so the number is kept if it is as long as the shortest before it.
void addUnendedLine(const std::string& line, std::size_t readingsInErrors, RunImport& into)
{
    const auto& pass = ethosState(into.run).passes.back();
    DelegateText last;
    NpuInferences own;
    readDelegateText(line, last, own);
    bool isShort = false;
    if (last.readings > 0 && own.lastReading().hasCycles) {
        auto earlier = pass.inferences.readings().subspan(readingsInErrors);
        const bool completesReading = !earlier.empty() && pass.delegate.lastPart == ReadingPart::Counts;
        earlier = earlier.first(earlier.size() - (completesReading ? 1 : 0));
        const auto digitsOf = [](const NpuReading& reading) { return std::to_string(reading.cycles).size(); };
        if (earlier.empty())
            into.add(noteEvent({"log-cut-off",
                                "The log's only cycle count has no line end after it, and may have lost digits.",
                                "Check it against the original."}));
        else
            isShort = digitsOf(own.lastReading()) < digitsOf(std::ranges::min(earlier, {}, &NpuReading::cycles));
    }
    if (isShort || (last.damagedLines > 0 && !contains(line, ",qread:")))
        into.add(noteEvent({"log-cut-off", "The log ends in the middle of a line, which was left out.", ""}));
    else
        into.add(Event("log_text", {}, line));
}

} // namespace

void importDelegateLog(const std::string& name, const NextPiece& next, const std::string& errors, RunImport& into)
{
    into.add(runHeader(name, RunSource::Log, "Delegate log"));
    Metrics given;
    given.set(metric::npuClock, Value::assumedClock(imx93().assumedClockHzByDriveMode.front()));
    into.add(givenEvent(given));
    into.add(Event("pass", {{"kind", passName(PassKind::Log)}}));
    into.add(Event("log_text", {}, errors + "\n"));

    // The note on damaged lines is about the log alone, so its lines are counted afresh.
    auto& pass = claimEthosState(into.run).passes.back();
    auto& log = pass.delegate;
    log.lines = 0;
    log.damagedLines = 0;
    const auto readingsInErrors = log.readings;
    std::string unended;
    for (Event piece("log_text"); next(piece.payload);) {
        const auto length = piece.payload.rfind('\n') + 1;
        unended = piece.payload.substr(length);
        piece.payload.resize(length);
        into.add(piece);
    }
    if (!unended.empty())
        addUnendedLine(unended, readingsInErrors, into);

    if (log.readings == 0 && !log.hasRuntimeError)
        throw BadInput(finding::noCounts, name + " holds the Ethos-U delegate's messages but no counts.",
                       "Run with the delegate option enable_cycle_counter:true, and save standard output as well.");
    // Several models may well have the same number of nodes, but hardly the same cycles.
    if (log.isMixed || (log.delegationCount > 1 && cycleSpread(pass.inferences) > 1.1))
        throw BadInput("mixed-log",
                       name + " holds output from more than one model or set of events, and its counts carry no label.",
                       "Save each model's output in a file of its own.");
    if (log.damagedLines > 0)
        into.add(noteEvent({"log-damaged",
                            fmt::format("{} of the log, first line {}, cannot be read and {} left out.",
                                        formatCounted(log.damagedLines, "line"), log.firstDamagedLine,
                                        log.damagedLines == 1 ? "was" : "were"),
                            ""}));
    into.add(Event("done", {{"outcome", log.hasRuntimeError ? "failed" : "ok"}}));
    into.add(endEvent());
}

RunEvents importDelegateLog(const std::string& name, const std::string& text, const std::string& errors)
{
    return importInOnePiece(
        text, [&](const NextPiece& next, RunImport& into) { importDelegateLog(name, next, errors, into); });
}

} // namespace npuscope
