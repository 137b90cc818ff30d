#include "core/writers/office/pptx.h"

#include "core/events/failure.h"
#include "core/run/finding_ids.h"
#include "core/text/strings.h"
#include "core/writers/office/bodies.h"
#include "core/writers/office/master.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope::office {
namespace {

Text slideTitle(const std::string& words)
{
    for (const double size : {titleFont.size, 26.0, 24.0}) {
        if (const Font font{size, true}; widthOf(words, font) <= titleBox.width)
            return {words, font};
    }
    constexpr Font twoLines{22, true};
    return {fitted(words, twoLines, titleBox.width, 2), twoLines};
}

void addSubtitle(Page& page, Box& room, const std::string& subtitle)
{
    if (subtitle.empty())
        return;
    const Font font{lineCount(subtitle, {16}, room.width) == 1 ? 16.0 : 14.0};
    const auto words = fitted(subtitle, font, room.width, 3);
    page.text(room.takeTop(lineCount(words, font, room.width) * font.lineHeight() + 4), {words, font, Role::Muted});
}

void addLegend(Page& page, Box& room, const Legend& legend)
{
    constexpr Font font{13};
    constexpr double indent = 17;
    Box line;
    for (const auto& entry : legend) {
        const auto label = fitted(entry.label, font, room.width / 2 - 3 * indent);
        const double width = indent + widthOf(label, font) + 4;
        if (line.width < width)
            line = room.takeTop(22).inset(0, 4, 0, 0);
        page.add(
            {{line.x, line.y + 3, 12, 12}, page.fillOf(entry.hatched ? Meaning::Whole : entry.meaning, entry.hatched)});
        page.text({line.x + indent, line.y, width - indent, line.height}, {label, font});
        line = line.inset(width + 12, 0, 0, 0);
    }
}

void addWarning(Page& page, Box& room, const std::string& warning)
{
    if (warning.empty())
        return;
    constexpr Font font{12};
    constexpr double padding = 12;
    const double width = room.width - 2 * padding;
    const auto words = fitted(warning, font, width, 6);
    const auto box = room.takeBottom(lineCount(words, font, width) * font.lineHeight() + padding);
    page.add({box, solidFill(blend(page.style().background, page.style().warning, 0.13)), {{words, font}}, padding});
    page.add({{box.x, box.y, 3, box.height}, solidFill(Role::Warning)});
    room.takeBottom(6);
}

Pages picturePages(Page page, const Box& room, Figure figure)
{
    // The slide shows the legend and the warning as text, so the picture leaves them out.
    figure.legend.clear();
    figure.warning.clear();
    auto png = page.style().pictureOf ? page.style().pictureOf(figure) : "";
    if (png.empty())
        throw Failure(finding::cannotWrite, "The chart \"" + figure.title + "\" could not be drawn as a picture.",
                      "Leave its slide out.");
    constexpr double aspect = 1920.0 / 800;
    const double width = std::min(room.width, room.height * aspect);
    page.picture({room.x + (room.width - width) / 2, room.y, width, width / aspect}, std::move(png));
    return {page};
}

Pages chartPages(const Page& page, const Box& room, const Figure& figure)
{
    if (std::holds_alternative<Roofline>(figure.chart) || (page.style().prefersPictures && !figure.isEmpty()))
        return picturePages(page, room, figure);
    return std::visit(
        [&]<typename Chart>(const Chart& chart) -> Pages {
            if constexpr (std::is_same_v<Chart, NoChart> || std::is_same_v<Chart, Roofline>)
                return {};
            else if constexpr (std::is_same_v<
                                   Chart,
                                   std::shared_ptr<
                                       const FlameChart>> || std::is_same_v<Chart, std::shared_ptr<const GraphChart>>)
                return chart ? pagesOf(page, room, *chart) : Pages{};
            else
                return pagesOf(page, room, chart, figure.legend);
        },
        figure.chart);
}

Pages slidePages(const Slide& slide, const std::string& footer, const DeckStyle& style)
{
    const auto& figure = slide.figure;
    Page page(style, legible(joined({figure.title, figure.subtitle}, ". "), 1000));
    Box room{titleBox.x, titleBox.bottom() + 2, titleBox.width, footerBox.bottom() - titleBox.bottom() - 2};
    addSubtitle(page, room, figure.subtitle);
    addLegend(page, room, figure.legend);
    room.takeTop(12);
    room.takeBottom(lineCount(footer, footerFont, footerBox.width) * footerFont.lineHeight() + 8);
    addWarning(page, room, figure.warning);

    Pages pages;
    if (const auto* table = std::get_if<Table>(&slide.body))
        pages = pagesOf(page, room, *table);
    else if (const auto* statements = std::get_if<Statements>(&slide.body))
        pages = pagesOf(page, room, *statements);
    else
        pages = chartPages(page, room, figure);
    if (!pages.empty())
        return pages;
    const auto* empty = std::get_if<NoChart>(&figure.chart);
    const auto box = room.inset(130, 0, 130, 0);
    page.text(box, {fitted(empty ? empty->advice : "No data.", {18}, box.width, 8), {18}, Role::Muted, Align::Centre});
    return {page};
}

/// The slide, and its chart with its workbook or its picture.
void addParts(std::vector<Part>& parts, Part slide, std::size_t number, const Attachment& attachment)
{
    if (!attachment.workbook.empty()) {
        const auto workbook = fmt::format("ppt/embeddings/Microsoft_Excel_Sheet{}.xlsx", number);
        parts.push_back({workbook, officeType("spreadsheetml.sheet"), attachment.workbook});
        parts.push_back({fmt::format("ppt/charts/chart{}.xml", number),
                         officeType("drawingml.chart+xml"),
                         attachment.bytes,
                         {{"package", workbook}}});
        slide.links.push_back({"chart", parts.back().name});
    } else if (!attachment.bytes.empty()) {
        parts.push_back({fmt::format("ppt/media/image{}.png", number), "image/png", attachment.bytes});
        slide.links.push_back({"image", parts.back().name});
    }
    parts.push_back(std::move(slide));
}

} // namespace
} // namespace npuscope::office

namespace npuscope {

std::string writePptx(const std::vector<Slide>& slides, const DeckStyle& style)
{
    using namespace office;
    std::vector<Part> parts;
    std::size_t number = 0;
    for (const auto& slide : slides) {
        const auto footer = fitted(slide.figure.footer, footerFont, footerBox.width, 3);
        const auto pages = slidePages(slide, footer, style);
        for (std::size_t index = 0; index < pages.size(); ++index) {
            const auto title =
                slide.figure.title + (pages.size() > 1 ? fmt::format(" ({} of {})", index + 1, pages.size()) : "");
            ++number;
            addParts(parts, slidePart(number, slideTitle(title), pages[index].xml(), footer), number,
                     pages[index].attachment());
        }
    }
    const auto shared = sharedParts(number, style);
    parts.insert(parts.begin(), shared.begin(), shared.end());
    return packaged(parts);
}

} // namespace npuscope
