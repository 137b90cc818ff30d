#include "ui/charts/deck_export.h"

#include "core/store/files.h"
#include "core/writers/office/colours.h"
#include "core/writers/office/deck_template.h"
#include "ui/charts/graph_layout.h"
#include "ui/charts/image_export.h"

#include <QBuffer>
#include <QImageReader>

#include <algorithm>

namespace npuscope {
namespace {

DeckStyle deckStyleOf(const Theme& theme, bool prefersPictures)
{
    const auto rgb = [](const QColor& colour) { return colour.rgb() & 0xFFFFFFU; };
    return {rgb(theme.panel),
            rgb(theme.text),
            rgb(theme.muted),
            rgb(theme.line),
            rgb(theme.accent),
            rgb(theme.warning),
            [=](Meaning meaning) { return rgb(theme.colourOf(meaning)); },
            [=](const Figure& figure) { return pictureOfChart(figure, theme); },
            prefersPictures,
            fitGraph};
}

/// So that pictures match the charts beside them.
Theme themeFor(const office::ContentLook& look)
{
    auto theme = office::isDarkColour(look.background) ? Theme::dark() : Theme::light();
    const auto style = office::restyled(deckStyleOf(theme, false), look);
    theme.window = theme.panel = QColor(style.background);
    theme.text = QColor(style.text);
    theme.muted = QColor(style.muted);
    theme.line = QColor(style.line);
    theme.accent = QColor(style.accent);
    theme.warning = QColor(style.warning);
    for (int index = 0; index <= static_cast<int>(Meaning::UseHigh); ++index)
        theme.replaced[static_cast<Meaning>(index)] = QColor(style.colourOf(static_cast<Meaning>(index)));
    return theme;
}

office::Thumbnail thumbnailOfPicture(const std::string& bytes)
{
    constexpr QSize size(160, 100);
    auto data = QByteArray::fromStdString(bytes);
    QBuffer buffer(&data);
    QImageReader reader(&buffer);
    // An SVG could name other files.
    if (reader.format().startsWith("svg"))
        return {};
    reader.setScaledSize(size);
    const auto image = reader.read().convertToFormat(QImage::Format_ARGB32);
    if (image.size() != size)
        return {};
    office::Thumbnail thumbnail{static_cast<std::size_t>(size.width())};
    thumbnail.pixels.reserve(thumbnail.width * static_cast<std::size_t>(size.height()));
    for (int y = 0; y < size.height(); ++y) {
        for (int x = 0; x < size.width(); ++x)
            thumbnail.pixels.push_back(image.pixel(x, y));
    }
    return thumbnail;
}

office::DeckTemplate templateIn(const Path& file)
{
    return office::readTemplate(readFile(file), file.filename().string(), thumbnailOfPicture);
}

} // namespace

std::string writeDeck(const std::vector<Slide>& slides, const ReportLook& look)
{
    if (look.templateFile.empty())
        return writePptx(slides, deckStyleOf(look.theme, look.prefersPictures));
    const auto deck = templateIn(look.templateFile);
    const auto content = deck.look.value_or(office::ContentLook{});
    auto style = deckStyleOf(themeFor(content), look.prefersPictures);
    // The graph's type must be large enough after the template has scaled it.
    style.sceneOf = [scale = std::min(1.0, content.typeScale)](const GraphChart& chart, double width, double height,
                                                               double smallestText) {
        return fitGraph(chart, width, height, smallestText / scale);
    };
    return writePptx(slides, style, deck);
}

void checkTemplate(const std::filesystem::path& file)
{
    templateIn(file);
}

} // namespace npuscope
