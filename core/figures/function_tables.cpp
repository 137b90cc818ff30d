#include "core/analysis/application/functions.h"
#include "core/figures/function_figures.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

Cell sampledCell(double milliseconds)
{
    return milliseconds > 0 ? Cell{formatBrief(milliseconds), milliseconds, Origin::Sampled, "sampled"} : Cell{};
}

Row functionRow(const FunctionTime& function)
{
    const auto& line = function.lines.front();
    return {std::to_string(function.id),
            {{.text = function.label, .tooltip = function.file},
             {.text = describePlace(function.file, line.line), .tooltip = std::string(trimmed(line.text))},
             sampledCell(function.metrics[metric::time].orZero()),
             metricCell(function.metrics, metric::share)}};
}

struct SourceRow {
    double ownTime = 0;
    double timeInCalls = 0;
};

/// The lines of one function that the frame's stacks pass through.
std::map<std::uint32_t, SourceRow> timesByLine(const FrameTime& frame, std::uint32_t function)
{
    const auto& nodes = frame.trace->application->stacks.nodes;
    std::map<std::uint32_t, SourceRow> rows;
    for (const auto& stack : frame.stacks) {
        auto node = stack.node;
        while (node != StackLog::emptyStack && nodes[node].function != function)
            node = nodes[node].parent;
        if (node == StackLog::emptyStack)
            continue;
        auto& row = rows[nodes[node].line];
        (node == stack.node && stack.stage.empty() ? row.ownTime : row.timeInCalls) += stack.time;
    }
    return rows;
}

std::map<std::uint32_t, SourceRow> timesOnOtherThreads(const ApplicationProfile& profile, std::uint32_t id)
{
    std::map<std::uint32_t, SourceRow> rows;
    for (const auto& thread : otherThreadsFunctions(profile)) {
        const auto function = std::ranges::find(thread.functions, id, &FunctionTime::id);
        for (const auto& line : function == thread.functions.end() ? std::vector<LineTime>{} : function->lines)
            rows[line.line].ownTime += line.metrics[metric::time].orZero();
    }
    return rows;
}

} // namespace

Table functionsTable(const FrameTime& frame)
{
    Table table{
        .columns = {{"Function"},
                    {"Slowest line"},
                    {"Time", "ms", "A frame, sampled, without the other functions and stages that it calls.", true},
                    metricColumn(metric::share)}};
    for (const auto& function : frame.functions)
        table.rows.push_back(functionRow(function));
    const auto others = frame.trace ? otherThreadsFunctions(*frame.trace->application) : std::vector<ThreadFunctions>{};
    if (others.empty())
        return table;
    table.columns.push_back({"Thread", "", "Other threads run beside the frame, and their time includes waiting."});
    const auto& profile = *frame.trace->application;
    for (auto& row : table.rows)
        row.cells.push_back(textCell(profile.threadName(profile.frameThread)));
    for (const auto& [thread, functions] : others) {
        for (const auto& function : functions) {
            auto& row = table.rows.emplace_back(functionRow(function));
            row.cells.back() = {};
            row.cells.push_back(textCell(thread));
        }
    }
    return table;
}

Table sourceTable(const FrameTime& frame, const std::string& functionKey)
{
    const auto key = parseCount(functionKey);
    if (!frame.trace || !key || *key >= frame.trace->application->stacks.functions.size())
        return {};
    const auto id = static_cast<std::uint32_t>(*key);
    const auto& stacks = frame.trace->application->stacks;
    const auto& function = stacks.functions[id];
    auto rows = timesByLine(frame, id);
    if (rows.empty())
        rows = timesOnOtherThreads(*frame.trace->application, id);
    for (auto kept = stacks.source.lower_bound({function.file, function.firstLine}); !function.isModule()
         && kept != stacks.source.end() && kept->first <= std::pair(function.file, function.lastLine);
         ++kept)
        rows.try_emplace(kept->first.second);

    Table table{
        .columns = {{"Own", "ms", "A frame, with the library code that the line calls.", true},
                    {"Calls", "ms", "A frame, in the stages and the application's functions that it calls.", true},
                    {"Line", "", "", true},
                    {std::string(split(function.file, '/').back()), "",
                     "The run keeps only these lines of " + function.file + ".", false, true}}};
    const auto slowest = std::ranges::max_element(rows, {}, [](const auto& row) { return row.second.ownTime; });
    for (const auto& [line, times] : rows)
        table.rows.push_back({.key = std::to_string(line),
                              .cells = {sampledCell(times.ownTime), sampledCell(times.timeInCalls),
                                        textCell(std::to_string(line)), textCell(stacks.textOf(function.file, line))},
                              .isTotal = line == slowest->first && times.ownTime > 0});
    return table;
}

std::string describeCallSites(const StageTime& stage)
{
    std::size_t count = 0;
    for (const auto& function : stage.callers)
        count += function.lines.size();
    if (count == 0)
        return {};
    const auto& heaviest = stage.callers.front();
    return describePlace(heaviest.file, heaviest.lines.front().line)
        + (count > 1 ? fmt::format(" and {} more", count - 1) : "");
}

} // namespace npuscope
