#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "core/writers/deck.h"
#include "core/writers/markdown.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

std::string markdownBars(const BarChart& chart)
{
    Table table{.columns = {{""}, {chart.axisTitle}}};
    for (const auto& row : chart.rows) {
        std::vector<std::string> labels;
        for (const auto& segment : chart.sideBySide ? row.segments : std::vector<BarSegment>{})
            labels.push_back(segment.label);
        table.rows.push_back(
            {.cells = {textCell(row.label), textCell(chart.sideBySide ? joined(labels, "; ") : row.endLabel)},
             .isTotal = row.isTotal});
    }
    return markdownTable(table);
}

std::string markdownStatements(const Statements& body)
{
    std::string text;
    for (const auto& [value, label] : body.figures)
        text += fmt::format("- **{}** {}\n", markdownText(value), markdownText(label));
    text += text.empty() ? "" : "\n";
    for (int number = 0; const auto& [lead, detail, aside] : body.items)
        text += fmt::format("{}. **{}**{}. {}\n", ++number, markdownText(lead),
                            aside.empty() ? "" : " (" + markdownText(aside) + ")", markdownText(detail));
    return text;
}

std::string markdownNotes(const std::string& notes)
{
    std::string text;
    for (const auto paragraph : lines(notes))
        text += paragraph.empty() ? "" : fmt::format("- {}\n", markdownText(std::string(paragraph)));
    return text.empty() ? "" : "Notes:\n\n" + text;
}

} // namespace

std::string writeMarkdown(const Report& report)
{
    std::vector<std::string> blocks;
    std::string lastFooter;
    for (const auto& [figure, body, notes] : slidesOf(report)) {
        const auto* bars = std::get_if<BarChart>(&figure.chart);
        const auto* table = std::get_if<Table>(&body);
        const auto* statements = std::get_if<Statements>(&body);
        if (!bars && !table && !statements && !std::holds_alternative<Cover>(body))
            continue;
        std::vector<std::string> legend;
        for (const auto& entry : bars && bars->sideBySide ? figure.legend : std::vector<LegendEntry>{})
            legend.push_back(entry.hatched ? "" : entry.label);
        const auto paragraph = [](const char* prefix, const std::string& text) {
            return text.empty() ? "" : prefix + markdownText(text) + "\n";
        };
        std::string content;
        if (table)
            content = markdownTable(*table);
        else if (statements)
            content = markdownStatements(*statements);
        else if (bars)
            content = markdownBars(*bars);
        blocks.insert(blocks.end(),
                      {paragraph(blocks.empty() ? "# " : "## ", figure.title),
                       paragraph("", joined({figure.subtitle, joined(legend, "; ")}, ". ")), content,
                       paragraph("> ", figure.warning),
                       paragraph(content.empty() ? "" : "Source: ",
                                 std::exchange(lastFooter, figure.footer) == figure.footer ? "" : figure.footer),
                       markdownNotes(notes)});
    }
    return joined(blocks, "\n");
}

} // namespace npuscope
