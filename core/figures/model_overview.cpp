#include "core/figures/model_overview.h"

#include "core/analysis/model/headline.h"
#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/prose.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

constexpr const char* noFigure = "—";

/// Empty for a set that every result has.
std::vector<MetricName> ownMetricsOf(ColumnSet columns)
{
    switch (columns) {
    case ColumnSet::Npu:
        return {metric::npuTime, metric::npuTotalCycles};
    case ColumnSet::Memory:
        return {metric::axi0ReadBytes, metric::axi1ReadBytes, metric::axi0ReadBeats, metric::axi1ReadBeats};
    case ColumnSet::Efficiency:
        return {metric::npuBusyShare, metric::macUtilization, metric::ddrBandwidth};
    case ColumnSet::Subgraphs:
        return {metric::subgraphCount, metric::processTime, metric::systemDdrBytes, metric::publishedTime};
    default:
        return {};
    }
}

bool hasFiguresOf(ColumnSet columns, const Result& result)
{
    const auto names = ownMetricsOf(columns);
    return names.empty()
        || std::ranges::any_of(names, [&](MetricName name) { return static_cast<bool>(result.metrics[name]); });
}

Results oneRunForEachModel(const Results& results, ColumnSet columns, const RunPreference& preference)
{
    const auto rank = [&](const ResultPtr& result) {
        return std::tuple(result == preference.selected, result->target == preference.target, result->started);
    };
    Results chosen;
    for (const auto& result : results) {
        if (!hasFiguresOf(columns, *result))
            continue;
        const auto other = std::ranges::find(chosen, result->name, &Result::name);
        if (other == chosen.end())
            chosen.push_back(result);
        else if (rank(result) > rank(*other))
            *other = result;
    }
    std::stable_partition(chosen.begin(), chosen.end(), [&](const ResultPtr& shown) {
        return std::ranges::any_of(results, [&](const ResultPtr& run) {
            return run->name == shown->name && run->status != RunStatus::Failed;
        });
    });
    return chosen;
}

/// A run that failed before it had a time ran on no NPU, whichever it was compiled for, and must not add columns.
ResultPtr withoutUnusedNpu(const ResultPtr& result)
{
    if (result->status != RunStatus::Failed || result->headlineTime())
        return result;
    auto copy = *result;
    copy.npu = {};
    copy.placement = Placement::Cpu;
    return std::make_shared<const Result>(std::move(copy));
}

/// One target is named only where the results have others too.
Table withTargetsNamed(Table table, const Results& rows, const Results& results)
{
    const auto column = std::ranges::find(table.columns, "Target", &Column::title) - table.columns.begin();
    if (rows.empty() || (column < std::ssize(table.columns) && std::ranges::any_of(table.rows, [&](const Row& row) {
                             return row.cells[column] != table.rows.front().cells[column];
                         })))
        return table;
    table = withoutColumns(std::move(table), {"Target"});
    const auto& target = rows.front()->target;
    if (std::ranges::count(results, target, &Result::target) == std::ssize(results))
        return table;
    table.columns.push_back({"Target", "", "Choose another at the top left to see its figures."});
    for (auto& row : table.rows)
        row.cells.push_back(textCell(target));
    return table;
}

Table withoutEmptyColumns(Table table)
{
    for (auto column = std::ssize(table.columns); column-- > 1;) {
        if (!std::ranges::all_of(table.rows, [&](const Row& row) { return row.cells[column].text == noFigure; }))
            continue;
        table.columns.erase(table.columns.begin() + column);
        for (auto& row : table.rows)
            row.cells.erase(row.cells.begin() + column);
    }
    return table;
}

/// The first is the one that speed-ups are over. Targets that ran on the CPU alone come before the others.
std::vector<std::string> targetsInOrder(const Results& results)
{
    std::map<std::string, bool> accelerates;
    for (const auto& result : results)
        accelerates[result->target] |= result->placement != Placement::Cpu && result->headlineTime();
    std::vector<std::string> targets;
    targets.reserve(accelerates.size());
    for (const auto& entry : accelerates)
        targets.push_back(entry.first);
    std::ranges::stable_sort(targets, {}, [&](const std::string& target) { return accelerates.at(target); });
    return targets;
}

ResultPtr runOn(const std::string& target, const std::string& model, const Results& results)
{
    const auto found = std::ranges::find_if(
        results, [&](const ResultPtr& result) { return result->name == model && result->target == target; });
    return found == results.end() ? nullptr : *found;
}

Column targetColumn(const std::string& target, const Results& results)
{
    const bool isPredicted = std::ranges::any_of(
        results, [&](const ResultPtr& result) { return result->target == target && result->isPredicted(); });
    return {printable(target), isPredicted ? "ms, predicted" : "ms",
            "The time of an inference there: the mean, or for an estimate the predicted time.", true};
}

Cell targetTimeCell(const ResultPtr& result)
{
    if (!result)
        return {.text = noFigure, .tooltip = "It has no run on this target."};
    if (result->status == RunStatus::Failed)
        return {.text = "failed", .tooltip = result->findings.empty() ? "" : result->findings.front().message};
    auto cell = metricCell(result->metrics, result->headlineMetric());
    if (isHeadlineFloor(*result))
        cell.text.insert(0, "≥ ");
    if (result->status == RunStatus::Partial)
        cell.text.insert(0, "partial, ");
    return cell;
}

Cell speedUpCell(const ResultPtr& base, const ResultPtr& other)
{
    const auto isTimed = [](const ResultPtr& result) {
        return result && result->status != RunStatus::Failed && result->headlineTime().orZero() > 0;
    };
    if (!isTimed(base) || !isTimed(other))
        return {.text = noFigure, .tooltip = "It takes a time on both targets."};
    const auto isNpuAlone = [](const ResultPtr& result) { return result->headlineMetric() == metric::npuTime; };
    if (isNpuAlone(base) != isNpuAlone(other))
        return {.text = noFigure, .tooltip = "One time is the NPU's alone, and the other a whole inference's."};
    if (isHeadlineFloor(*base) && isHeadlineFloor(*other))
        return {.text = noFigure, .tooltip = "Both times are only lower limits."};
    const auto ratio = base->headlineTime() / other->headlineTime();
    auto text = formatBrief(*ratio) + (ratio.restsOnAssumedClock() ? "*" : "");
    if (isHeadlineFloor(*base) || isHeadlineFloor(*other))
        text.insert(0, isHeadlineFloor(*base) ? "≥ " : "≤ ");
    return {text, *ratio, ratio.origin(),
            fmt::format("{} on {}, {} on {} ({})", briefHeadline(*base), base->target, briefHeadline(*other),
                        other->target, originName(ratio.origin()))};
}

Table targetsSideBySide(const Results& results, const Results& rows)
{
    const auto targets = targetsInOrder(results);
    Table table{.columns = {{"Model"}}};
    table.rows.reserve(rows.size());
    for (const auto& result : rows)
        table.rows.push_back({result->id, {textCell(result->name)}});
    for (const auto& target : targets) {
        const bool isBase = target == targets.front();
        table.columns.push_back(targetColumn(target, results));
        if (!isBase)
            table.columns.push_back({"Speed-up", "×",
                                     fmt::format("The time on {} over that on {}. Below 1, {} is the slower.",
                                                 targets.front(), target, target),
                                     true});
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const auto run = runOn(target, rows[row]->name, results);
            table.rows[row].cells.push_back(targetTimeCell(run));
            if (!isBase)
                table.rows[row].cells.push_back(speedUpCell(runOn(targets.front(), rows[row]->name, results), run));
        }
    }
    return table;
}

} // namespace

bool appliesTo(ColumnSet columns, const Results& results)
{
    return std::ranges::any_of(results, [&](const ResultPtr& result) { return hasFiguresOf(columns, *result); });
}

Table overviewTable(const Results& results, ColumnSet columns, const RunPreference& preference)
{
    auto rows = oneRunForEachModel(results, columns, preference);
    if (columns == ColumnSet::Summary && rows.size() < results.size())
        return withoutEmptyColumns(targetsSideBySide(results, rows));
    std::ranges::transform(rows, rows.begin(), withoutUnusedNpu);
    return withoutEmptyColumns(withTargetsNamed(modelsTable(rows, columns), rows, results));
}

Table withSamplesMarked(Table table, const Results& results, const ModelNames& samples)
{
    for (auto& row : table.rows) {
        const auto result = std::ranges::find(results, row.key, &Result::id);
        if (result != results.end() && samples.contains((*result)->name))
            row.cells[0].text += " (sample)";
    }
    return table;
}

std::vector<std::pair<std::string, std::string>> describeSelection(const std::vector<std::string>& names,
                                                                   const Results& results)
{
    std::map<std::string, Results> timedByTarget;
    std::vector<std::string> failed;
    std::vector<std::string> untimed;
    for (const auto& name : names) {
        const auto found = std::ranges::find(results, name, &Result::name);
        if (found != results.end() && (*found)->status == RunStatus::Failed)
            failed.push_back(printable(name));
        else if (found != results.end() && (*found)->isOfModel() && (*found)->headlineTime())
            timedByTarget[(*found)->target].push_back(*found);
        else
            untimed.push_back(printable(name));
    }
    const auto describe = [](const ResultPtr& result) {
        return printable(fmt::format("{}, {}", result->name, briefHeadline(*result)));
    };
    std::vector<std::pair<std::string, std::string>> facts;
    for (const auto& entry : timedByTarget) {
        const auto& timed = entry.second;
        auto total = Value::zero();
        for (const auto& result : timed)
            total = total + result->headlineTime();
        const bool isFloor = std::ranges::any_of(timed, [](const ResultPtr& run) { return isHeadlineFloor(*run); });
        const auto range = std::ranges::minmax(timed, {}, [](const ResultPtr& run) { return *run->headlineTime(); });
        facts.emplace_back("Time",
                           timed.size() == 1
                               ? fmt::format("{} on {}", describe(timed.front()), printable(entry.first))
                               : fmt::format("One call of each of {} takes {}{} on {} ({}).\nSlowest: {}\nFastest: {}",
                                             timed.size(), isFloor ? "at least " : "", briefTime(total),
                                             printable(entry.first), originName(total.origin()), describe(range.max),
                                             describe(range.min)));
    }
    constexpr std::size_t mostNamed = 5;
    if (!failed.empty())
        facts.emplace_back("Failed", inWords(failed, mostNamed));
    if (!untimed.empty())
        facts.emplace_back("Without a time", inWords(untimed, mostNamed));
    return facts;
}

} // namespace npuscope
