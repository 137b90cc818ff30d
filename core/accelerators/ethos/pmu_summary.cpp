#include "core/accelerators/ethos/pmu_summary.h"

#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/pmu_events.h"
#include "core/run/run.h"
#include "core/text/csv_layout.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <regex>

namespace npuscope {
namespace {

/// How the labels of the four counter rows start, in the order of labelledEvents.
constexpr std::array<std::string_view, 4> counterLabels{"axi0", "axi1", "active", "idle"};

/// Longer lines are no part of a summary, and std::regex must not be given them.
constexpr std::size_t longestLine = 1000;

struct SummaryModel {
    std::string name;
    ModelInfo info;
    Metrics metrics;
    /// Quoted, the labels that were not understood and have a count or a time.
    std::vector<std::string> unknownLabels;
};

using Groups = std::vector<std::string>;

std::optional<Groups> match(std::string_view text, const char* pattern)
{
    // Compiling a pattern takes a thousand times as long as trying it. All of them are literals.
    thread_local std::map<const char*, std::regex> compiled;
    const auto& expression = compiled.try_emplace(pattern, pattern, std::regex::icase).first->second;
    std::cmatch found;
    if (!std::regex_search(text.data(), text.data() + text.size(), found, expression))
        return std::nullopt;
    return Groups(found.begin(), found.end());
}

Value entered(double number)
{
    return {number, Origin::Entered};
}

/// A time or a rate, with a decimal point or comma.
std::optional<double> parseDecimal(std::string text)
{
    std::ranges::replace(text, ',', '.');
    return parseNumber(text);
}

/// A whole number whose digits may be grouped in threes.
std::optional<double> parseGrouped(std::string_view text)
{
    const auto groups =
        match(text, "^\\s*(\\d{1,3}((,|\\.| |'|\xC2\xA0|\xE2\x80\xAF)\\d{3})+|\\d+)(\\s*$|\\s+[^\\d\\s])");
    if (!groups)
        return std::nullopt;
    auto digits = (*groups)[1];
    std::erase_if(digits, [](char character) { return character < '0' || character > '9'; });
    return parseNumber(digits);
}

std::vector<TensorInfo> parseTensors(std::string_view text)
{
    std::vector<TensorInfo> tensors;
    const auto pieces = split(text, '[');
    for (std::size_t i = 1; i < pieces.size(); ++i) {
        auto& tensor = tensors.emplace_back();
        for (const auto size : split(pieces[i].substr(0, pieces[i].find(']')), ','))
            tensor.shape.push_back(static_cast<int>(parseCount(size).value_or(0) % 1'000'000'000));
        if (const auto type = match(pieces[i], R"(\]\s*((float|u?int)\d+))"))
            tensor.type = lowered((*type)[1]);
    }
    return tensors;
}

/// The rows that authors derive from the raw figures, and which are not read.
bool isDerivedLabel(std::string_view key)
{
    return contains(key, "ratio") || contains(key, "npu time") || contains(key, "overhead");
}

/// For a model that lacks a raw figure and has a row that may be that one under another label.
std::optional<Problem> findRewordedRows(const SummaryModel& model)
{
    constexpr std::array counterTitles{"AXI0", "AXI1", "Active Cycles", "Idle Cycles"};
    std::vector<std::string> missing;
    const auto expect = [&](std::string_view name, std::string_view title) {
        if (!model.metrics[name])
            missing.push_back(fmt::format("\"{}\"", title));
    };
    expect(metric::npuTotalCycles, "Cycle Counter");
    for (std::size_t row = 0; row < counterTitles.size(); ++row)
        expect(pmu::metricName(labelledEvents[row]), counterTitles[row]);
    expect(metric::wallTimeMean, "Wall Time");
    if (missing.empty() || model.unknownLabels.empty())
        return std::nullopt;
    return Problem{finding::columnUnknown,
                   fmt::format("The summary has no row {} for {}, so the result lacks that. Not understood: {}.",
                               joined(missing, ", "), model.name, joined(model.unknownLabels, ", ")),
                   "Give the rows those labels."};
}

class SummaryReader {
public:
    void read(std::string_view line)
    {
        ++m_lineNumber;
        if (line.size() > longestLine)
            return;
        const auto colon = line.find(':');
        if (const auto title =
                colon == std::string_view::npos ? std::nullopt : match(line, R"(\bMODEL\s+\d+\s*:\s*([^(]*))")) {
            m_models.push_back({.name = std::string(trimmed((*title)[1]))});
            m_inModel = true;
        } else if (m_models.empty()) {
            readPreamble(line);
        } else if (contains(line, "|")) {
            m_inModel = false;
            readFrameRow(split(line, '|'));
        } else if (m_inModel && colon != std::string_view::npos) {
            readField(trimmed(line.substr(0, colon)), trimmed(line.substr(colon + 1)));
        }
    }

    std::vector<RunEvents> runs() const
    {
        std::vector<RunEvents> runs;
        for (const auto& model : m_models) {
            if (!model.metrics[metric::npuTotalCycles] && !model.metrics[metric::wallTimeMean])
                throw BadInput(
                    "bad-summary",
                    fmt::format("The summary gives neither a cycle counter nor a wall time for {}.", model.name),
                    "Check that the file is whole.");
            auto metrics = model.metrics;
            if (m_sampleCount)
                metrics.set(metric::samples, entered(*m_sampleCount));
            // A summary's clock is what its author believed, not something read from the board.
            metrics.set(metric::npuClock, Value::assumedClock(m_clockHz));
            auto& events = runs.emplace_back();
            events.push_back(runHeader(model.name, RunSource::Report, "PMU summary", {{"counts_are_labelled", true}}));
            events.push_back(toEvent(model.info));
            events.push_back(givenEvent(metrics));
            if (const auto warning = findRewordedRows(model))
                events.push_back(noteEvent(*warning));
            if (!m_frame.stages.empty())
                events.emplace_back("frame", Json::Object{{"frame", toJson(m_frame)}});
            events.push_back(endEvent());
        }
        return runs;
    }

private:
    double required(std::optional<double> number, std::string_view text) const
    {
        if (!number)
            throw BadInput("bad-summary",
                           fmt::format("Line {} of the summary has \"{}\" where a number belongs.", m_lineNumber, text),
                           "Write counts as whole numbers and times as in \"1.71 ms\".");
        return *number;
    }

    void readPreamble(std::string_view line)
    {
        if (const auto clock = match(line, R"((?:NPU|Ethos)(?:(?!CPU|Cortex|DDR).)*?(\d+([.,]\d+)?)\s*([GM])Hz)"))
            m_clockHz = required(parseDecimal((*clock)[1]), line) * (lowered((*clock)[3]) == "g" ? 1e9 : 1e6);
        if (const auto count = match(line, R"(of\s+(\d+)\s+runs)"))
            m_sampleCount = parseNumber((*count)[1]);
        readFrameRate(line);
        if (m_frame.fps && contains(lowered(line), "camera"))
            m_frame.source = "camera";
    }

    void readFrameRate(std::string_view text)
    {
        if (const auto rate = match(text, R"((\d+([.,]\d+)?)\s*FPS)"); rate && parseDecimal((*rate)[1]) > 0)
            m_frame.fps = parseDecimal((*rate)[1]);
    }

    void readField(std::string_view title, std::string_view text)
    {
        const auto key = lowered(title);
        auto& [name, info, metrics, unknownLabels] = m_models.back();
        const auto* counter =
            std::ranges::find_if(counterLabels, [&](std::string_view label) { return key.starts_with(label); });
        if (counter != counterLabels.end() && !contains(key, "ratio")) {
            metrics.set(pmu::metricName(labelledEvents[counter - counterLabels.begin()]),
                        entered(required(parseGrouped(text), text)));
        } else if (key == "cycle counter") {
            metrics.set(metric::npuTotalCycles, entered(required(parseGrouped(text), text)));
        } else if (key == "wall time") {
            readWallTime(metrics, text);
        } else if (key == "file") {
            info.fileName = trimmed(text.substr(0, text.rfind(" (")));
            if (const auto size = match(text, R"(\((\d+([.,]\d{1,2})?)\s*([KM])B\))"))
                metrics.set(
                    metric::modelSize,
                    entered(required(parseDecimal((*size)[1]), text) * (lowered((*size)[3]) == "k" ? 1e3 : 1e6)));
        } else if (key == "input") {
            info.inputs = parseTensors(text);
        } else if (key == "output") {
            info.outputs = parseTensors(text);
        } else if (const auto nodes = key == "delegated" ? match(text, R"((\d+)\s+of\s+(\d+))") : std::nullopt) {
            metrics.set(metric::npuNodeCount, entered(required(parseNumber((*nodes)[1]), text)));
            metrics.set(metric::nodeCount, entered(required(parseNumber((*nodes)[2]), text)));
        } else if (!isDerivedLabel(key) && (parseGrouped(text) || match(text, R"(^[\d.,]+\s*ms)"))) {
            unknownLabels.push_back(fmt::format("\"{}\"", printable(title)));
        }
    }

    void readWallTime(Metrics& metrics, std::string_view text) const
    {
        const auto mean = match(text, R"(^(\d+([.,]\d+)?)\s*ms)");
        metrics.set(metric::wallTimeMean, entered(required(mean ? parseDecimal((*mean)[1]) : std::nullopt, text)));
        if (const auto spread = match(text, R"(std\s*(\d+([.,]\d+)?)\s*ms)"))
            metrics.set(metric::wallTimeStddev, entered(required(parseDecimal((*spread)[1]), text)));
    }

    /// A row names a call as its author liked ("Iris Left Eye (x1)"), so its cycles tell which model it is.
    void readFrameRow(const std::vector<std::string_view>& cells)
    {
        std::optional<Groups> call;
        std::vector<double> counts;
        for (const auto cell : cells) {
            readFrameRate(cell);
            if (!call)
                call = match(cell, R"(^\s*(.*\S)\s*\((?:x|×)\s*(\d{1,4}([.,]\d+)?)\))");
            if (const auto count = contains(cell, "ms") ? std::nullopt : parseGrouped(cell))
                counts.push_back(*count);
        }
        if (!call || isTotalRow({(*call)[1]}))
            return;
        const auto& name = (*call)[1];
        const double calls = required(parseDecimal((*call)[2]), (*call)[0]);
        const auto model = std::ranges::find_if(m_models, [&](const SummaryModel& candidate) {
            const double own = candidate.metrics[metric::npuTotalCycles].orZero();
            return std::ranges::any_of(
                counts, [&](double cycles) { return cycles == own || std::abs(cycles - own * calls) <= 1; });
        });
        m_frame.stages.push_back({.model = model == m_models.end() ? name : model->name, .name = name, .calls = calls});
    }

    std::vector<SummaryModel> m_models;
    FrameDescription m_frame;
    double m_clockHz = imx93().assumedClockHzByDriveMode.front();
    std::optional<double> m_sampleCount;
    std::size_t m_lineNumber = 0;
    bool m_inModel = false;
};

} // namespace

bool looksLikePmuSummary(std::string_view text)
{
    const auto start = lowered(text.substr(0, 65536));
    // Any one label may have been reworded.
    const std::array labels{"cycle counter", "wall time", "active cycles:"};
    return contains(start, "model 1")
        && std::ranges::count_if(labels, [&](const char* label) { return contains(start, label); }) >= 2;
}

std::vector<RunEvents> importPmuSummary(std::string_view text)
{
    SummaryReader reader;
    for (const auto line : lines(text))
        reader.read(line);
    auto runs = reader.runs();
    if (runs.empty())
        throw BadInput("bad-summary", "The summary has no line such as \"MODEL 1: name\".",
                       "Start each model's figures with one.");
    return runs;
}

void relabelCounts(Metrics& metrics, const std::vector<int>& events)
{
    const auto labelled = metrics;
    for (const int event : labelledEvents)
        metrics.set(pmu::metricName(event), Value::unavailable(fmt::format("{} was not counted", pmu::name(event))));
    for (std::size_t row = 0; row < std::min(labelledEvents.size(), events.size()); ++row) {
        const auto& count = labelled[pmu::metricName(labelledEvents[row])];
        if (count && events[row] > 0 && events[row] < pmu::eventCount)
            metrics.set(pmu::metricName(events[row]), count);
    }
}

} // namespace npuscope
