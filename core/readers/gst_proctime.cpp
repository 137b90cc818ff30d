#include "core/analysis/statistics.h"
#include "core/readers/log_text.h"
#include "core/readers/tool_output.h"
#include "core/text/input_text.h"
#include "core/text/scan.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <map>

/// The records of GstShark's proctime tracer.
namespace npuscope {
namespace {

constexpr std::string_view procTimeMarker = "proctime, element=(string)";

std::string_view withoutQuotes(std::string_view text)
{
    return text.size() >= 2 && text.starts_with('"') && text.ends_with('"') ? text.substr(1, text.size() - 2) : text;
}

/// From GStreamer's "0:00:01.100000000".
std::optional<double> clockMilliseconds(std::string_view text)
{
    const auto parts = split(text, ':');
    if (parts.size() != 3)
        return std::nullopt;
    const auto hours = parseCount(parts[0]);
    const auto minutes = parseCount(parts[1]);
    const auto seconds = parseNumber(parts[2]);
    // An invalid time is printed as 99:99:99.999999999.
    if (!hours || !minutes || !seconds || *minutes >= 60 || *seconds < 0)
        return std::nullopt;
    return ((static_cast<double>(*hours) * 60 + static_cast<double>(*minutes)) * 60 + *seconds) * 1000;
}

struct ProcTimeRecord {
    std::string_view element;
    double milliseconds = 0;
    /// From the start of the line, which a filter may have removed.
    std::optional<double> loggedAt;
    std::string_view process;
};

/// The semicolon shows that the record is whole.
std::optional<ProcTimeRecord> procTimeRecordIn(std::string_view line)
{
    const auto fields = after(line, procTimeMarker).value_or("");
    const auto rest = after(fields, ", time=(string)").value_or("");
    const auto time = clockMilliseconds(withoutQuotes(rest.substr(0, rest.find(';'))));
    if (!time || !contains(rest, ";"))
        return std::nullopt;
    ProcTimeRecord record{withoutQuotes(fields.substr(0, fields.find(", time="))), *time};
    const auto start = words(line.substr(0, line.find(procTimeMarker)));
    for (std::size_t index = 0; index + 1 < start.size(); ++index) {
        if (const auto loggedAt = clockMilliseconds(start[index]); loggedAt && parseCount(start[index + 1])) {
            record.loggedAt = loggedAt;
            record.process = start[index + 1];
        }
    }
    return record;
}

struct ProcTimes {
    std::string_view element;
    std::vector<double> milliseconds;
    std::optional<double> firstAt;
    std::optional<double> lastAt;
};

Layer elementOf(ProcTimes& times)
{
    Layer element{.name = printable(times.element)};
    auto& metrics = element.metrics;
    const auto count = static_cast<double>(times.milliseconds.size());
    metrics.set(metric::latency, Value::measured(mean(times.milliseconds)));
    metrics.set(metric::latencyP95, Value::measured(quantile(times.milliseconds, 0.95)));
    metrics.set(metric::frames, Value::measured(count));
    if (times.firstAt && times.lastAt && *times.lastAt > *times.firstAt) {
        metrics.set(metric::interval, Value::measured((*times.lastAt - *times.firstAt) / (count - 1)));
        metrics.set(metric::fps, 1000 / metrics[metric::interval]);
    }
    return element;
}

} // namespace

bool looksLikeProcTimeLog(std::string_view text)
{
    return contains(text, procTimeMarker);
}

void foldProcTimeLog(Run& run, std::string_view text)
{
    std::vector<ProcTimes> elements;
    std::map<std::string_view, std::size_t> places;
    std::string_view process;
    std::size_t records = 0;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const auto line = scan::takeLine(text);
        if (!contains(line, procTimeMarker))
            continue;
        const auto record = procTimeRecordIn(line);
        if (!record) {
            noteDamagedLine(run.notes, number);
            continue;
        }
        if (!process.empty() && !record->process.empty() && record->process != process)
            throw BadInput("mixed-log", fmt::format("From line {}, the log holds a second process's records.", number),
                           "Save each pipeline's log in a file of its own.");
        if (process.empty())
            process = record->process;
        checkSampleCount(++records);
        const auto place = places.try_emplace(record->element, elements.size()).first->second;
        if (place == elements.size())
            elements.push_back({.element = record->element, .firstAt = record->loggedAt});
        elements[place].milliseconds.push_back(record->milliseconds);
        elements[place].lastAt = record->loggedAt;
    }
    if (elements.empty())
        throw BadInput("tracer-log-damaged", "The log has no whole proctime record: they are cut off or garbled.",
                       "Give the file that GST_DEBUG_FILE names; a terminal or an editor cuts long lines.");
    for (auto& times : elements)
        run.givenLayers.push_back(elementOf(times));
}

} // namespace npuscope
