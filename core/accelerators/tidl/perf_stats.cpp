#include "core/accelerators/tidl/tool_output.h"
#include "core/readers/log_text.h"
#include "core/run/run.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

struct SystemReading {
    SystemSeries::Kind kind = SystemSeries::Kind::Load;
    std::string name;
    std::optional<double> value;
};

/// The number between `marker` and `unit`. The fraction is padded with a space: "0. 8" is 0.08.
std::optional<double> numberBetween(std::string_view line, std::string_view marker, std::string_view unit)
{
    const auto rest = after(line, marker).value_or("");
    if (!contains(rest, unit))
        return std::nullopt;
    std::string digits(rest.substr(0, rest.find(unit)));
    if (const auto point = digits.find(". "); point != std::string::npos)
        digits[point + 1] = '0';
    return parseNumber(digits);
}

std::string coreName(std::string_view text)
{
    const auto name = trimmed(text.substr(0, text.find(':')));
    if (name == "mpu1_0")
        return "Arm";
    return name.starts_with("c7x_") ? "C7x core " + printable(name.substr(4)) : printable(name);
}

std::optional<SystemReading> systemReadingIn(std::string_view line)
{
    using Kind = SystemSeries::Kind;
    for (const auto* marker : {"CPU: ", "HWA: "}) {
        if (const auto rest = after(line, marker); rest && contains(*rest, "LOAD"))
            return SystemReading{Kind::Load, coreName(*rest), numberBetween(*rest, "LOAD =", "%")};
    }
    // The DDR total is not read, since it is the sum of the read and write lines.
    for (const auto& [marker, name] : {std::pair{"DDR: READ", "read"}, {"DDR: WRITE", "written"}}) {
        if (contains(line, marker))
            return SystemReading{Kind::Bandwidth, name, numberBetween(line, "AVG =", "MB/s")};
    }
    if (const auto zone = after(line, "thermal_zone"); zone && contains(*zone, "):")) {
        const auto name = after(zone->substr(0, zone->find("):")), "(").value_or("");
        return SystemReading{Kind::Temperature, printable(name), numberBetween(*zone, "):", "degree")};
    }
    return std::nullopt;
}

} // namespace

bool looksLikePerfStats(std::string_view text)
{
    return contains(text, "CPU: ") && contains(text, "TOTAL LOAD =");
}

void foldPerfStats(Run& run, std::string_view text)
{
    std::map<std::pair<SystemSeries::Kind, std::string>, std::size_t> counts;
    std::size_t number = 0;
    for (const auto line : lines(text)) {
        ++number;
        const auto reading = systemReadingIn(line);
        if (reading && !reading->value) {
            noteDamagedLine(run.notes, number);
        } else if (reading) {
            auto& count = counts[{reading->kind, reading->name}];
            run.system.add(reading->kind, reading->name, {static_cast<double>(count), *reading->value},
                           reading->name.starts_with("C7x") ? std::string(metric::c7xLoad) : "");
            checkSampleCount(++count);
        }
    }
    if (run.system.series.empty())
        throw BadInput(finding::noCounts, "The output of perf_stats has no whole line of figures.",
                       "Let it run for longer.");
    if (run.system.series[0].points.size() > 1)
        run.notes.push_back(
            {"samples-untimed", "perf_stats prints no times, so each sample is drawn as one second.", ""});
}

} // namespace npuscope
