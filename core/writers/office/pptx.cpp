#include "core/writers/office/pptx.h"

#include "core/events/failure.h"
#include "core/run/finding_ids.h"
#include "core/text/strings.h"
#include "core/writers/office/bodies.h"
#include "core/writers/office/master.h"
#include "core/writers/office/presentation.h"
#include "core/writers/office/slot_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope::office {
namespace {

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
        // Office's fixed patterns hardly show in a swatch this small.
        const auto label = fitted((entry.hatched ? "hatched: " : "") + entry.label, font, room.width - 2 * indent);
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

/// `panel` lies behind the content, if it has a size.
Pages slidePages(const Slide& slide, Box room, const Box& panel, const DeckStyle& style)
{
    const auto& figure = slide.figure;
    Page page(style, legible(joined({figure.title, figure.subtitle}, ". "), 1000));
    if (panel.area() > 0)
        page.add({panel, solidFill(Role::Background)});
    addSubtitle(page, room, figure.subtitle);
    addLegend(page, room, figure.legend);
    room.takeTop(12);
    addWarning(page, room, figure.warning);
    // A chart needs a plot area, however little the captions have left.
    room.height = std::max(room.height, 90.0);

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
    const auto box = room.inset(0.15 * room.width, 0, 0.15 * room.width, 0);
    page.text(box, {fitted(empty ? empty->advice : "No data.", {18}, box.width, 8), {18}, Role::Muted, Align::Centre});
    return {page};
}

constexpr double smallestType = 10;

/// Puts slides on a template's layouts, with one size of title and one place for the footer throughout.
class SlideSetter {
public:
    SlideSetter(const std::vector<Slide>& slides, const DeckStyle& style, const DeckTemplate& deck)
        : m_style(style)
        , m_deck(deck)
        , m_scale(deck.look ? deck.look->scale : 1)
        , m_footerSize(std::max(smallestType, std::round(smallestType * m_scale)))
        , m_titleSize(std::min(deck.content.title.font.size, std::round(30 * m_scale)))
    {
        const auto& footer = deck.content.footer;
        m_isFooterInPlace = footer && footer->standingText.empty();
        // One very long title does not make all others small.
        const double least = std::min(m_titleSize, std::round(22 * m_scale));
        for (const auto& slide : slides) {
            if (std::holds_alternative<Cover>(slide.body))
                continue;
            m_titleSize = sizeIn(deck.content.title, slide.figure.title, m_titleSize, least);
            if (deck.look && footer && !fitsIn(tight(*footer), {{slide.figure.footer, m_footerSize}}))
                m_isFooterInPlace = false;
        }
    }

    void add(const Slide& slide)
    {
        if (std::holds_alternative<Cover>(slide.body))
            addCover(slide);
        else
            addContent(slide);
    }

    const std::vector<FinishedSlide>& slides() const { return m_slides; }

private:
    static Slot tight(Slot slot)
    {
        slot.marginsDown = 0;
        return slot;
    }

    static Box shrunk(const Box& box, double scale)
    {
        return {box.x / scale, box.y / scale, box.width / scale, box.height / scale};
    }

    std::string titleXml(const Slot& slot, const std::string& words, double largest) const
    {
        const double smallest = std::min(largest, std::max(12.0, std::round(14 * m_scale)));
        const bool wraps = heightIn(slot, {words, largest}) > heightIn(slot, {"", largest});
        const auto shown = wraps ? withoutStrayWords(words) : words;
        return slotXml(slot, 2, "Title", {fittedIn(slot, shown, sizeIn(slot, shown, largest, smallest))});
    }

    /// The template's own footer, and the slide's number.
    std::string marginsXml(const SlideLayout& layout, bool isNumbered) const
    {
        std::string xml;
        if (layout.footer && !layout.footer->standingText.empty()) {
            const auto slot = tight(*layout.footer);
            xml = slotXml(slot, 6, "Footer",
                          {{slot.standingText, sizeIn(slot, slot.standingText, slot.font.size, smallestType)}});
        }
        if (layout.number && isNumbered) {
            const auto slot = tight(*layout.number);
            const auto number = std::to_string(m_slides.size() + 1);
            xml += slotXml(slot, 5, "Slide number",
                           {{number, sizeIn(slot, "00", std::min(slot.font.size, 14 * m_scale), smallestType), true}});
        }
        return xml;
    }

    /// In the layout's place for it, or else along the bottom of the room.
    Slot footerSlot(const Box& room) const
    {
        const auto& footer = m_deck.content.footer;
        if (footer && m_isFooterInPlace)
            return tight(*footer);
        const double height = 4 * Font{m_footerSize}.lineHeight();
        Slot slot{.placeholder = footer && footer->standingText.empty() ? footer->placeholder : "",
                  .box = room.inset(0, room.height - height, 0, 0),
                  .statesBox = true,
                  .statesLook = true,
                  .anchor = "b",
                  .colour = m_style.muted};
        if (m_deck.look) {
            slot.typeface = m_deck.look->typeface;
            slot.widening = m_deck.look->scale / m_deck.look->typeScale;
        }
        return slot;
    }

    void addContent(const Slide& slide)
    {
        const auto& layout = m_deck.content;
        const double padding = layout.panel ? 10 * m_scale : 0;
        auto room = layout.room.inset(padding, padding / 2, padding, padding / 2);
        std::string footerXml;
        auto slot = footerSlot(room);
        const auto footer = fittedIn(slot, slide.figure.footer, m_footerSize);
        if (slot.box.overlaps(room) && (!footer.words.empty() || !m_deck.look)) {
            slot.box = slot.box.takeBottom(heightIn(slot, footer));
            room.takeBottom(slot.box.height + 8 * m_scale);
        }
        if (!footer.words.empty())
            footerXml = slotXml(slot, 4, "Source", {footer});

        const auto pages =
            slidePages(slide, shrunk(room, m_scale), layout.panel ? shrunk(layout.room, m_scale) : Box{}, m_style);
        for (std::size_t index = 0; index < pages.size(); ++index) {
            const auto title =
                slide.figure.title + (pages.size() > 1 ? fmt::format(" ({} of {})", index + 1, pages.size()) : "");
            auto attachment = pages[index].attachment();
            if (!attachment.workbook.empty())
                attachment.bytes = inLook(attachment.bytes);
            auto shapes = fmt::format("{}{}{}{}", titleXml(layout.title, title, m_titleSize),
                                      inLook(pages[index].xml()), footerXml, marginsXml(layout, true));
            m_slides.push_back({&layout, std::move(shapes), std::move(attachment), slide.notes});
        }
    }

    std::string inLook(const std::string& xml) const { return m_deck.look ? adapted(xml, *m_deck.look, m_style) : xml; }

    /// A paragraph for each line of the subtitle, and a smaller one for `footer`.
    std::string subtitleXml(const std::string& subtitle, const std::string& footer, double largest) const
    {
        const auto& slot = m_deck.cover.subtitle;
        std::vector<SlotParagraph> paragraphs;
        for (auto size = static_cast<int>(largest); size >= smallestType; --size) {
            paragraphs.clear();
            for (const auto line : lines(subtitle))
                paragraphs.push_back({legible(line), 1.0 * size});
            if (!footer.empty())
                paragraphs.push_back({legible(footer), std::max(smallestType, std::round(0.65 * size))});
            if (fitsIn(slot, paragraphs))
                return paragraphs.empty() ? "" : slotXml(slot, 3, "Subtitle", paragraphs);
        }
        return slotXml(slot, 3, "Subtitle", {fittedIn(slot, joined({subtitle, footer}, " · "), smallestType)});
    }

    void addCover(const Slide& slide)
    {
        const auto& layout = m_deck.cover;
        const auto& figure = slide.figure;
        const SlotParagraph footer{legible(figure.footer), m_footerSize};
        const bool isFooterInPlace =
            layout.footer && layout.footer->standingText.empty() && fitsIn(tight(*layout.footer), {footer});
        const double titleSize = sizeIn(layout.title, figure.title, std::min(layout.title.font.size, 48 * m_scale), 12);
        const double subtitleSize = std::min({layout.subtitle.font.size, 22 * m_scale, 0.75 * titleSize});
        auto shapes = titleXml(layout.title, figure.title, titleSize)
            + subtitleXml(figure.subtitle, isFooterInPlace ? "" : figure.footer, std::max(12.0, subtitleSize));
        if (layout.footer && isFooterInPlace && !footer.words.empty())
            shapes += slotXml(tight(*layout.footer), 4, "Source", {footer});
        m_slides.push_back({&layout, shapes + marginsXml(layout, false), {}, slide.notes});
    }

    const DeckStyle& m_style;
    const DeckTemplate& m_deck;
    double m_scale;
    double m_footerSize;
    double m_titleSize;
    bool m_isFooterInPlace = false;
    std::vector<FinishedSlide> m_slides;
};

} // namespace
} // namespace npuscope::office

namespace npuscope {

std::string writePptx(const std::vector<Slide>& slides, const DeckStyle& style)
{
    return writePptx(slides, style, office::builtInTemplate(style));
}

std::string writePptx(const std::vector<Slide>& slides, const DeckStyle& style, const office::DeckTemplate& deck)
{
    office::SlideSetter setter(slides, style, deck);
    for (const auto& slide : slides)
        setter.add(slide);
    return office::presentationOf(setter.slides(), deck);
}

} // namespace npuscope
