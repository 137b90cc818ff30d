#include "core/writers/office/bodies.h"

#include "core/figures/graph_scene.h"

#include <fmt/format.h>

namespace npuscope::office {
namespace {

/// Turns a fitted scene into a slide's shapes.
class SceneWriter {
public:
    SceneWriter(Page& page, const Box& room, const FittedScene& fitted)
        : m_page(page)
        , m_scale(fitted.scale)
        , m_origin{room.x + fitted.offset.x, room.y + fitted.offset.y}
    {
    }

    void box(const SceneBox& box, std::string_view name)
    {
        m_page.group(placed(box.rect), name, [&] {
            for (const auto& part : box.shapes)
                shape(part);
            for (const auto& line : box.texts)
                text(line);
        });
    }

    void text(const SceneText& text)
    {
        m_page.text(placed(text.rect),
                    {legible(text.words),
                     {text.size * m_scale, text.isBold},
                     colourOf(text.paint),
                     text.isAtRight ? Align::Right : Align::Left});
    }

    void wire(const SceneWire& wire)
    {
        const auto box = placed(wire.bounds);
        std::string path;
        for (const auto& point : wire.points)
            path += fmt::format(R"(<a:{0}><a:pt x="{1}" y="{2}"/></a:{0}>)", path.empty() ? "moveTo" : "lnTo",
                                emu((point.x - wire.bounds.x) * m_scale), emu((point.y - wire.bounds.y) * m_scale));
        m_page.outlined("Edge", box,
                        fmt::format(R"(<a:custGeom><a:avLst/><a:gdLst/><a:ahLst/><a:cxnLst/>)"
                                    R"(<a:rect l="0" t="0" r="r" b="b"/><a:pathLst><a:path w="{}" h="{}" fill="none">)"
                                    R"({}</a:path></a:pathLst></a:custGeom>{}<a:ln w="{}">{}<a:round/>)"
                                    R"(<a:tailEnd type="triangle" w="med" len="sm"/></a:ln>)",
                                    emu(box.width), emu(box.height), path, noFill, emu(wireWidth * m_scale),
                                    solidFill(colourOf(wirePaint))));
    }

private:
    Box placed(const SceneRect& rect) const
    {
        return {m_origin.x + rect.x * m_scale, m_origin.y + rect.y * m_scale, rect.width * m_scale,
                rect.height * m_scale};
    }

    Colour colourOf(const ScenePaint& paint) const
    {
        const auto& style = m_page.style();
        const auto thinned = [&](Role role, std::uint32_t colour) {
            return paint.strength < 1 ? Colour(blend(style.background, colour, paint.strength)) : Colour(role);
        };
        switch (paint.role) {
        case ScenePaint::Role::Text:
            return thinned(Role::Text, style.text);
        case ScenePaint::Role::Muted:
            return thinned(Role::Muted, style.muted);
        case ScenePaint::Role::Warning:
            return style.warning;
        case ScenePaint::Role::Colour:
            return blend(style.background, style.colourOf(paint.meaning), paint.strength);
        case ScenePaint::Role::Ink:
            return legibleOn(style.colourOf(paint.meaning));
        case ScenePaint::Role::None:
        case ScenePaint::Role::Background:
            break;
        }
        return Role::Background;
    }

    void shape(const SceneShape& shape)
    {
        // The corner is given in hundred-thousandths of the shorter side.
        const double corner = std::min(0.5, shape.radius / std::min(shape.rect.width, shape.rect.height));
        const auto isNone = [](const ScenePaint& paint) { return paint.role == ScenePaint::Role::None; };
        m_page.outlined(
            "Shape", placed(shape.rect),
            fmt::format(R"(<a:prstGeom prst="roundRect"><a:avLst><a:gd name="adj" fmla="val {:.0f}"/></a:avLst>)"
                        "</a:prstGeom>{}{}",
                        100000 * corner, isNone(shape.fill) ? noFill : solidFill(colourOf(shape.fill)),
                        isNone(shape.outline) ? noOutline : outlineXml(colourOf(shape.outline), 0.75, shape.isDashed)));
    }

    Page& m_page;
    double m_scale;
    Point m_origin;
};

} // namespace

Pages pagesOf(Page page, const Box& room, const GraphChart& chart)
{
    constexpr double smallestType = 10;
    if (!page.style().sceneOf)
        return {};
    const auto fitted = page.style().sceneOf(chart, room.width, room.height, smallestType);
    SceneWriter writer(page, room, fitted);
    page.group(room, "Graph", [&] {
        for (const auto& group : fitted.scene.groups)
            writer.box(group, "Partition");
        for (const auto& wire : fitted.scene.wires)
            writer.wire(wire);
        for (const auto& card : fitted.scene.cards)
            writer.box(card, "Node");
        for (const auto& label : fitted.scene.labels)
            writer.text(label);
    });
    return {page};
}

} // namespace npuscope::office
