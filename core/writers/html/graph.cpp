#include "core/figures/graph_chart.h"
#include "core/writers/html/bodies.h"
#include "core/writers/html/markup.h"
#include "core/writers/office/drawing.h"
#include "core/writers/office/lettering.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope::html {
namespace {

/// Writes a scene as SVG.
class SceneMarkup {
public:
    explicit SceneMarkup(const PageStyle& style)
        : m_style(style)
    {
    }

    /// Tooltips are by the index of a box, and may be missing.
    std::string svg(const GraphScene& scene, std::string_view className, const std::vector<std::string>& groupTooltips,
                    const std::vector<std::string>& cardTooltips) const
    {
        // Outlines and arrows reach a little beyond the scene. Its smallest text comes out at 12 pixels.
        constexpr double margin = 6;
        constexpr double scale = 12 / sceneTextSize;
        const auto boxes = [&](const std::vector<SceneBox>& all, const std::vector<std::string>& tooltips) {
            std::string markup;
            for (const auto& each : all)
                markup += box(each, each.index < std::ssize(tooltips) ? tooltips[each.index] : "");
            return markup;
        };
        std::string labels;
        for (const auto& label : scene.labels)
            labels += text(label);
        return fmt::format(R"(<svg class="{}" viewBox="{} {} {:.0f} {:.0f}" width="{:.0f}">{}{}{}{}</svg>)", className,
                           -margin, -margin, scene.width + 2 * margin, scene.height + 2 * margin,
                           scale * (scene.width + 2 * margin), boxes(scene.groups, groupTooltips), wires(scene.wires),
                           boxes(scene.cards, cardTooltips), labels);
    }

private:
    std::uint32_t colourOf(const ScenePaint& paint) const
    {
        switch (paint.role) {
        case ScenePaint::Role::Text:
            return m_style.text;
        case ScenePaint::Role::Muted:
            return m_style.muted;
        case ScenePaint::Role::Warning:
            return m_style.warning;
        case ScenePaint::Role::Colour:
            return m_style.colourOf(paint.meaning);
        case ScenePaint::Role::Ink:
            return m_style.inkOf(paint.meaning);
        case ScenePaint::Role::Background:
        case ScenePaint::Role::None:
            break;
        }
        return m_style.panel;
    }

    std::string colour(const ScenePaint& paint) const
    {
        if (paint.role == ScenePaint::Role::None)
            return "none";
        return fmt::format("#{:06x}", office::blend(m_style.panel, colourOf(paint), paint.strength));
    }

    std::string text(const SceneText& line) const
    {
        const auto& rect = line.rect;
        return fmt::format(R"(<text x="{:.0f}" y="{:.1f}" fill="{}"{}{}{}>{}</text>)",
                           line.isAtRight ? rect.right() : rect.x, rect.y + rect.height / 2 + 0.35 * line.size,
                           colour(line.paint),
                           line.size == sceneTextSize ? "" : fmt::format(R"( font-size="{:g}")", line.size),
                           line.isBold ? R"( font-weight="700")" : "", line.isAtRight ? R"( text-anchor="end")" : "",
                           escaped(office::fitted(line.words, {line.size, line.isBold}, 1.03 * rect.width)));
    }

    std::string box(const SceneBox& parts, const std::string& tip) const
    {
        std::string markup;
        for (const auto& shape : parts.shapes)
            markup += fmt::format(
                R"(<rect x="{:.0f}" y="{:.0f}" width="{:.0f}" height="{:.0f}" rx="{:g}" fill="{}" stroke="{}"{}/>)",
                shape.rect.x, shape.rect.y, std::max(0.0, shape.rect.width), std::max(0.0, shape.rect.height),
                shape.radius, colour(shape.fill), colour(shape.outline),
                shape.isDashed ? R"( stroke-dasharray="4 2")" : "");
        for (const auto& line : parts.texts)
            markup += text(line);
        return fmt::format("<g{}>{}</g>\n", tooltip(tip), markup);
    }

    /// All the lines are one path, and all the arrows another.
    std::string wires(const std::vector<SceneWire>& all) const
    {
        std::string strokes;
        std::string arrows;
        for (const auto& wire : all) {
            for (const auto& point : wire.points) {
                const bool isTip = &point == &wire.points.back();
                strokes += fmt::format("{}{:.1f} {:.1f}", &point == wire.points.data() ? 'M' : 'L', point.x,
                                       isTip ? point.y - 4 : point.y);
                if (isTip)
                    arrows += fmt::format("M{:.1f} {:.1f}l-3-5h6z", point.x, point.y);
            }
        }
        return fmt::format(R"(<path d="{0}" fill="none" stroke="{2}" stroke-width="{3}"/><path d="{1}" fill="{2}"/>)",
                           strokes, arrows, colour(wirePaint), wireWidth);
    }

    const PageStyle& m_style;
};

} // namespace

std::string chartMarkup(const std::shared_ptr<const GraphChart>& chart, const PageStyle& style)
{
    const auto graph = style.layOut(*chart);
    std::vector<std::string> groupTooltips;
    std::ranges::transform(chart->groups, std::back_inserter(groupTooltips), &GraphGroup::tooltip);
    const SceneMarkup scenes(style);
    return fmt::format(R"(<div class="graph"><div class="tools"><output>Scroll to see all of it.</output>)"
                       R"(<button data-factor="0.8" aria-label="Zoom out">−</button>)"
                       R"(<button data-factor="1.25" aria-label="Zoom in">+</button><button>Fit</button></div>)"
                       R"(<div class="sheet" tabindex="0">{}</div>{}{}</div>)",
                       scenes.svg(graph.onScreen, "on-screen", groupTooltips, graph.cardTooltips),
                       textElement("p", "source on-screen", graph.folding),
                       scenes.svg(graph.onPaper, "on-paper", {}, {}));
}

} // namespace npuscope::html
