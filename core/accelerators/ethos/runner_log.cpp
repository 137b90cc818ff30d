#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/state.h"
#include "core/accelerators/ethos/tool_output.h"
#include "core/readers/log_text.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

/// What Arm's inference_runner and NXP's interpreter_runner print.
namespace npuscope {
namespace {

constexpr std::string_view runnerEventMarker = " -> Enabling ";
constexpr std::string_view runnerStatusMarker = "Inference status: ";
constexpr std::string_view runnerCountsMarker = "PMUs : [";
constexpr std::string_view runnerCyclesMarker = "Cycle counter: ";

/// The model that a shell's line gives to either program.
std::string modelInRunnerCommand(std::string_view line)
{
    const auto arguments = words(after(line, "_runner ").value_or(""));
    const auto option =
        std::ranges::find_if(arguments, [](std::string_view word) { return word == "-n" || word == "--network"; });
    return arguments.end() - option >= 2 ? modelNameIn(*(option + 1)) : "";
}

bool reportsInferenceFailure(std::string_view line)
{
    if (const auto status = after(line, runnerStatusMarker)) {
        // A status that is cut short is no failure.
        const auto isStartOf = [&](std::string_view word) { return word.starts_with(trimmed(*status)); };
        return !isStartOf("ok") && !isStartOf("success") && !isStartOf("running");
    }
    return trimmed(line).starts_with("Error: ") || contains(line, "Failed to wait for inference")
        || contains(line, "Inference timed out");
}

class RunnerReader {
public:
    /// False for a line of results that cannot be read.
    bool read(std::string_view line)
    {
        if (const auto counts = after(line, runnerCountsMarker))
            return readCounts(*counts);
        if (const auto cycles = after(line, runnerCyclesMarker))
            return readCycles(*cycles);
        if (const auto macs = numberAfter(line, "macs_per_cc:"))
            m_isOtherNpu |= *macs != imx93MacsExponent;
        if (!contains(line, runnerEventMarker))
            return true;
        const auto slot = numberAfter(line, runnerEventMarker);
        const auto event = numberAfter(line, " with event ");
        if (!slot || !event || *slot > 255 || *event > 255)
            return false;
        m_events[static_cast<std::size_t>(*slot)] = static_cast<int>(*event);
        return true;
    }

    bool hasReadings() const { return !m_pass.inferences.empty(); }
    bool isOtherNpu() const { return m_isOtherNpu; }
    bool hasUnreadCounts() const { return m_hasUnreadCounts; }

    void endInference()
    {
        m_pass.inferences.endInference();
        m_awaitsCycles = false;
    }

    EthosPass takePass()
    {
        const bool hasCounts = std::ranges::any_of(m_pass.inferences.readings(), &NpuReading::hasCounts);
        if (!m_events.empty() || !hasCounts)
            m_pass.events.emplace();
        for (const auto& [slot, event] : m_events) {
            if (event != 0)
                m_pass.events->push_back(event);
        }
        return std::move(m_pass);
    }

private:
    static constexpr double imx93MacsExponent = 8;

    /// Unlike the delegate's, these counts keep the places of unused counters.
    bool readCounts(std::string_view text)
    {
        endInference();
        std::vector<std::uint64_t> counts;
        for (const auto word : words(text.substr(0, text.find(']')))) {
            const auto count = parseCount(word);
            if (!count)
                return false;
            counts.push_back(*count);
        }
        NpuReading reading{.hasCounts = true};
        if (!contains(text, "]") || counts.size() < reading.counts.size())
            return false;
        if (counts.size() > reading.counts.size()) {
            m_isOtherNpu = true;
            m_hasUnreadCounts = true;
            return true;
        }
        for (std::size_t slot = 0, used = 0; slot < counts.size(); ++slot) {
            if (m_events.empty() || (m_events.contains(slot) && m_events[slot] != 0))
                reading.counts.at(used++) = counts[slot];
        }
        m_pass.inferences.addReading();
        m_pass.inferences.lastReading() = reading;
        m_awaitsCycles = true;
        return true;
    }

    bool readCycles(std::string_view text)
    {
        const auto cycles = parseCount(text);
        if (!cycles)
            return false;
        if (!m_awaitsCycles)
            m_pass.inferences.addReading();
        m_pass.inferences.lastReading().cycles = *cycles;
        m_pass.inferences.lastReading().hasCycles = true;
        endInference();
        return true;
    }

    EthosPass m_pass{.kind = PassKind::Log};
    /// By counter.
    std::map<std::size_t, int> m_events;
    bool m_awaitsCycles = false;
    bool m_isOtherNpu = false;
    bool m_hasUnreadCounts = false;
};

} // namespace

bool looksLikeRunnerLog(std::string_view text)
{
    const auto startsLine = [&](std::string_view marker) {
        return text.starts_with(marker) || contains(text, "\n" + std::string(marker));
    };
    return (contains(text, runnerEventMarker) && contains(text, " with event ")) || startsLine(runnerCountsMarker)
        || startsLine(runnerCyclesMarker) || contains(text, "Send capabilities request")
        || (contains(text, "Create inference") && contains(text, runnerStatusMarker));
}

std::vector<LoggedRun> splitRunnerLog(std::string_view text)
{
    std::vector<std::size_t> starts;
    bool hasResult = false;
    std::size_t number = 0;
    for (const auto line : lines(text)) {
        ++number;
        const bool isStart = contains(line, runnerEventMarker) || contains(lowered(line), "send ping")
            || contains(line, "Create network") || !modelInRunnerCommand(line).empty();
        if (isStart && std::exchange(hasResult, false))
            starts.push_back(number);
        hasResult = hasResult || contains(line, runnerStatusMarker) || contains(line, runnerCountsMarker)
            || contains(line, runnerCyclesMarker) || reportsInferenceFailure(line);
    }
    auto runs = cutBeforeLines(text, starts);
    for (auto& run : runs) {
        for (const auto line : lines(run.text)) {
            if (run.model.empty())
                run.model = modelInRunnerCommand(line);
        }
    }
    return runs;
}

void foldRunnerLog(Run& run, std::string_view text, std::size_t firstLine)
{
    auto& state = claimEthosState(run);
    run.passes.push_back({.kind = PassKind::Log, .log = std::string(text.substr(0, 100'000))});
    RunnerReader reader;
    auto number = firstLine - 1;
    for (const auto line : wholeLines(text, {runnerCyclesMarker}, run.notes, firstLine)) {
        ++number;
        if (reportsInferenceFailure(line)) {
            run.problems.push_back(failedAtLine("The inference", number, line));
            return;
        }
        if (!reader.read(line))
            noteDamagedLine(run.notes, number);
    }
    reader.endInference();
    if (reader.hasUnreadCounts())
        run.notes.push_back({finding::eventsUnknown,
                             "The NPU has more than the four counters of an Ethos-U55 or U65, and npuscope does not "
                             "know its events. Only the cycle counter is read.",
                             ""});
    if (!reader.hasReadings()) {
        run.problems.push_back(
            {finding::noCounts, fmt::format("The log ends at line {} without any counts.", number),
             "Have the program count cycles and events (--cycles, --pmu), and save its output to the end."});
        return;
    }
    if (reader.isOtherNpu())
        state.npuId = "";
    else
        run.given.set(metric::npuClock, Value::assumedClock(imx93().assumedClockHzByDriveMode.front()));
    state.passes.push_back(reader.takePass());
}

} // namespace npuscope
