#include "core/figures/before_after_figure.h"

#include "core/analysis/application/chosen_frame.h"
#include "core/figures/captions.h"
#include "core/figures/comparison_captions.h"
#include "core/figures/frame_figure.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope {
namespace {

std::string describePartChange(const Change& time)
{
    // Beside a change of many ms, a part's thousandths would only be noise.
    const int decimals = std::max(time.before.orZero(), time.after.orZero()) < 1 ? 2 : 1;
    return fmt::format("{} ms · {} → {}", formatSigned(time.delta().orZero(), decimals),
                       formatNumber(time.before.orZero(), decimals), formatNumber(time.after.orZero(), decimals));
}

/// The largest changes, and then the sum of the others, so that they lead from one frame time to the other.
std::vector<PartChange> chartedChanges(const Comparison& comparison)
{
    constexpr std::size_t mostParts = 5;
    constexpr double leastShareOfFrame = 0.02;
    const double least = leastShareOfFrame * std::max(*comparison.time.before, *comparison.time.after);
    std::vector<PartChange> charted;
    PartChange others{.label = "Everything else", .time = {Value::zero(), Value::zero()}};
    for (const auto& part : finestChanges(comparison.stages, comparison.functions)) {
        if (charted.size() < mostParts && std::abs(part.time.delta().orZero()) >= least)
            charted.push_back(part);
        else
            others.time = {others.time.before + part.time.before, others.time.after + part.time.after};
    }
    if (!charted.empty() && std::max(others.time.before.orZero(), others.time.after.orZero()) > 1e-6)
        charted.push_back(std::move(others));
    return charted;
}

std::vector<BarRow> differenceRows(const Comparison& comparison)
{
    std::vector<BarRow> rows;
    double position = *comparison.time.before;
    for (const auto& part : chartedChanges(comparison)) {
        const double delta = part.time.delta().orZero();
        const auto text = describePartChange(part.time);
        rows.push_back({.label = part.label,
                        .segments = {{.value = std::abs(delta),
                                      .meaning = delta > 0 ? Meaning::Slower : Meaning::Faster,
                                      .tooltip = joined({part.label, part.file, text}, "\n")}},
                        .endLabel = text,
                        .offset = std::max(0.0, std::min(position, position + delta))});
        position += delta;
    }
    return rows;
}

BarRow labelledFrameBar(const FrameTime& frame, const char* label)
{
    auto row = frameBar(frame);
    row.label = label;
    row.endLabel += " · " + formatNumber(frame.metrics[metric::fps].orZero(), 1) + " FPS";
    return row;
}

std::string describePair(const Comparison& comparison)
{
    const Results both{comparison.baseline, comparison.candidate};
    const auto& time = comparison.time;
    return fmt::format("{} against {}: {}; {}.", variantName(*comparison.candidate, both),
                       variantName(*comparison.baseline, both), briefPercent(time.percent()),
                       time.interval ? "95 % interval " + briefInterval(time) : "too few frames for an interval");
}

Cell partTimeCell(const Value& time, bool isSigned = false)
{
    if (!time)
        return {.text = "—", .tooltip = time.reason()};
    return {isSigned ? formatSigned(*time, 2) : formatNumber(*time, 2), *time, time.origin(),
            std::string(originName(time.origin()))};
}

Table partChangesTable(const char* title, const std::vector<PartChange>& parts)
{
    Table table{.columns = {{title},
                            {"Baseline", "ms", "Of the mean frame.", true},
                            {"Candidate", "ms", "Of the mean frame.", true},
                            {"Delta", "ms", "Only the whole frame has an interval.", true}}};
    for (const auto& [name, file, label, time] : parts) {
        const auto text = file.empty() || contains(label, file) ? label : fmt::format("{} in {}", label, file);
        table.rows.push_back(
            {text,
             {textCell(text), partTimeCell(time.before), partTimeCell(time.after), partTimeCell(time.delta(), true)}});
    }
    return table;
}

} // namespace

std::string frameVerdict(const Change& time)
{
    constexpr std::array verdicts{"Faster", "Slower", "No clear change", "Too few frames to judge"};
    return fmt::format("{}: {} → {}", verdicts.at(static_cast<std::size_t>(time.verdict())),
                       formatBrief(time.before.orZero()), briefTime(time.after));
}

Figure beforeAfterFigure(const std::optional<Comparison>& comparison)
{
    if (!comparison || !comparison->isOfFrames())
        return {.title = "Before and after",
                .chart = NoChart{"It takes two traces of an application. Change one thing and trace it again."}};
    const auto before = meanFrame(comparison->baseline);
    const auto after = meanFrame(comparison->candidate);
    BarChart chart{.rows = {labelledFrameBar(before, "Before"), labelledFrameBar(after, "After")},
                   .axisTitle = "ms per frame"};
    std::ranges::move(differenceRows(*comparison), std::back_inserter(chart.rows));
    auto labels = stageLabels(before.functions.empty() ? after : before);
    labels.insert({{Meaning::Faster, "Less time"}, {Meaning::Slower, "More time"}});
    auto legend = legendFor(chart.rows, labels);
    return {.title = frameVerdict(comparison->time) + " a frame",
            .subtitle = describePair(*comparison),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = joined(comparison->warnings, " "),
            .footer = footerFor({comparison->baseline, comparison->candidate})};
}

Table stageChangesTable(const Comparison& comparison)
{
    if (!comparison.isOfFrames())
        return partChangesTable("Element", comparison.stages);
    auto parts = comparison.stages;
    parts.push_back({.label = "Frame", .time = comparison.time});
    auto table = partChangesTable("Stage", parts);
    table.rows.back().isTotal = true;
    return table;
}

Table functionChangesTable(const Comparison& comparison)
{
    return partChangesTable("Function", comparison.functions);
}

} // namespace npuscope
