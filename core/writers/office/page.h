#pragma once

#include "core/writers/office/drawing.h"
#include "core/writers/office/pptx.h"

namespace npuscope::office {

struct Shape {
    Box box;
    std::string fill = noFill;
    std::vector<Text> paragraphs;
    /// Left and right of the text.
    double padding = 0;
    /// Whether the text reads from the bottom up.
    bool isUpright = false;
    std::string outline = "rect";
    std::string description;
};

/// What a chart or a picture keeps outside its slide.
struct Attachment {
    /// A chart's XML, or PNG.
    std::string bytes;
    /// Only a chart has one.
    std::string workbook;
};

/// The shapes of one slide, from the back to the front. A page has at most one chart or picture.
class Page {
public:
    /// `description` is the alt text of the chart, table or picture.
    Page(const DeckStyle& style, std::string description);

    const DeckStyle& style() const { return *m_style; }
    const std::string& xml() const { return m_xml; }
    /// The slide's second link, after its layout.
    const Attachment& attachment() const { return m_attachment; }

    std::string fillOf(Meaning meaning, bool hatched = false) const;

    void add(const Shape& shape);
    void text(const Box& box, const Text& text);
    /// Across the diagonal of `box`, which is usually flat.
    void line(const Box& box, const std::string& outline);
    /// A shape without text. `look` is the XML of its geometry, fill and outline.
    void outlined(std::string_view name, const Box& box, const std::string& look);
    void markerLine(const Box& box);
    void table(const Box& box, const std::string& xml);
    void chart(const Box& box, Attachment chart);
    void picture(const Box& box, std::string png);
    /// What `draw` adds moves as one.
    void group(const Box& box, std::string_view name, const std::function<void()>& draw);

private:
    std::string identity(std::string_view name, std::string_view description = {});
    void frame(const Box& box, std::string_view name, const std::string& content);

    const DeckStyle* m_style;
    std::string m_description;
    std::string m_xml;
    Attachment m_attachment;
    /// Lower ids are those of the placeholders.
    int m_lastId = 9;
};

/// More than one where the content would not fit in legible type.
using Pages = std::vector<Page>;

} // namespace npuscope::office
