#include "ui/charts/report_export.h"

#include "core/writers/deck.h"
#include "ui/charts/deck_export.h"
#include "ui/charts/image_export.h"

namespace npuscope {

const std::vector<ReportFormat>& reportFormats()
{
    static const std::vector<ReportFormat> formats{{"text", "Text", "txt"},
                                                   {"markdown", "Markdown", "md"},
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
    return writers.at(format)(report);
}

} // namespace npuscope
