#include "ui/charts/report_export.h"

#include "core/figures/graph_blocks.h"
#include "core/writers/deck.h"
#include "core/writers/html/page_content.h"
#include "ui/charts/deck_export.h"
#include "ui/charts/graph_layout.h"
#include "ui/charts/image_export.h"

#include <algorithm>

namespace npuscope {
namespace {

PageGraph layOutForPage(const GraphChart& chart)
{
    // A card with its tooltip takes about a kilobyte. The rooms are those of the page's column, in pixels.
    constexpr std::size_t mostCards = 150;
    const auto folded = chart.steps.size() > mostCards ? blocksForAtMost(chart, mostCards) : std::vector<GraphBlock>{};
    auto layout = layOutGraph(chart, folded, 750, 460);
    PageGraph graph{.onScreen = std::move(layout.scene),
                    .folding = describeFolding(layout.graph),
                    .onPaper = fitGraph(chart, 680, 560, 10).scene};
    std::ranges::transform(layout.graph.cards, std::back_inserter(graph.cardTooltips),
                           [&](const GraphCard& card) { return cardTooltip(chart, card); });
    return graph;
}

} // namespace

PageStyle pageStyleOf(const Theme& theme)
{
    const auto rgb = [](const QColor& colour) { return colour.rgb() & 0xFFFFFFU; };
    return {rgb(theme.window),
            rgb(theme.panel),
            rgb(theme.text),
            rgb(theme.muted),
            rgb(theme.line),
            rgb(theme.accent),
            rgb(theme.warning),
            [=](Meaning meaning) { return rgb(theme.colourOf(meaning)); },
            [=](Meaning meaning) { return rgb(inkOn(theme.colourOf(meaning))); },
            layOutForPage};
}

const std::vector<ReportFormat>& reportFormats()
{
    static const std::vector<ReportFormat> formats{{"text", "Text", "txt"},
                                                   {"markdown", "Markdown", "md"},
                                                   {"html", "Web Page", "html"},
                                                   {"csv", "CSV", "csv"},
                                                   {"xlsx", "Excel Workbook", "xlsx", true},
                                                   {"json", "JSON", "json"},
                                                   {"trace", "Perfetto Trace", "trace.json"},
                                                   {"mlia", "MLIA Output", "mlia.json"},
                                                   {"pptx", "PowerPoint Deck", "pptx", true},
                                                   {"pdf", "PDF", "pdf", true}};
    return formats;
}

std::string writeReport(const Report& report, const std::string& format, const ReportLook& look)
{
    static const std::map<std::string, std::string (*)(const Report&)> writers{
        {"text", writeText}, {"markdown", writeMarkdown}, {"csv", writeCsv},  {"xlsx", writeWorkbook},
        {"json", writeJson}, {"trace", writeTraceEvents}, {"mlia", writeMlia}};
    if (format == "pptx")
        return writeDeck(slidesOf(report), look);
    if (format == "pdf")
        return writePdf(slidesOf(report), look.theme);
    if (format == "html")
        return writePage(composePage(report), pageStyleOf(look.theme));
    return writers.at(format)(report);
}

} // namespace npuscope
