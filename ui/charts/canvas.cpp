#include "ui/charts/canvas.h"

#include "core/text/strings.h"
#include "ui/charts/shortening.h"

#include <QRegularExpression>
#include <QTextLayout>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// Control characters have no glyph, and XML forbids most of them.
QString printable(QString text)
{
    for (auto& character : text) {
        if (isControl(character.unicode()) || character.isNonCharacter())
            character = u' ';
    }
    return text;
}

} // namespace

ChartStyle slideStyle(const Theme& theme, bool isTransparent)
{
    return {.theme = theme, .em = 26, .isSlide = true, .isTransparent = isTransparent};
}

QFont Canvas::font(double scale, QFont::Weight weight) const
{
    auto font = themeFont(style.em * std::max(smallestText, scale), weight);
    if (style.isSlide) {
        // The two families have the same metrics, and two weights each. Unhinted, they measure alike at every scale.
        font.setFamilies({QStringLiteral("Arial"), QStringLiteral("Liberation Sans")});
        font.setWeight(weight >= QFont::DemiBold ? QFont::Bold : QFont::Normal);
        font.setHintingPreference(QFont::PreferNoHinting);
    }
    return font;
}

double Canvas::width(const QString& text, const QFont& font) const
{
    return std::ceil(QFontMetricsF(font, painter.device()).horizontalAdvance(printable(text))) + 1;
}

void Canvas::text(const QRectF& rect, const QString& text, const QFont& font, const QColor& colour,
                  Qt::Alignment alignment) const
{
    painter.setFont(font);
    painter.setPen(colour);
    const auto line = shortened(printable(text), QFontMetricsF(font, painter.device()), rect.width());
    painter.drawText(rect, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip,
                     line);
}

QStringList Canvas::wrap(const QString& text, const QFont& font, double width, int mostLines) const
{
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    // A number keeps its unit on its line.
    static const QRegularExpression beforeUnit(QStringLiteral(R"((?<=\d) (?=%|(ms|FPS|[kMG]B)\b))"));
    QTextLayout layout(
        QString(text).replace(u'\n', QChar::LineSeparator).replace(beforeUnit, QString(QChar(QChar::Nbsp))), font,
        painter.device());
    layout.setTextOption(option);
    layout.beginLayout();
    QStringList lines;
    while (!text.isEmpty() && lines.size() < mostLines) {
        auto line = layout.createLine();
        if (!line.isValid())
            break;
        // A line measures slightly wider on its own, where nothing is kerned against its last letter.
        line.setLineWidth(width - 0.15 * font.pixelSize());
        lines.append(text.mid(line.textStart(), lines.size() + 1 < mostLines ? line.textLength() : -1).trimmed());
    }
    layout.endLayout();
    return lines;
}

void Canvas::lines(const QRectF& rect, const QStringList& lines, const QFont& font, const QColor& colour,
                   Qt::Alignment alignment) const
{
    QRectF place(rect.left(), rect.top(), rect.width(), lineHeight(font));
    for (const auto& line : lines) {
        text(place, line, font, colour, alignment);
        place.translate(0, place.height());
    }
}

void Canvas::veil(const QRectF& rect) const
{
    auto colour = style.theme.panel;
    colour.setAlphaF(0.85F);
    if (!style.isTransparent)
        painter.fillRect(rect, colour);
}

QColor Canvas::tint(const QColor& colour, double strength) const
{
    if (!style.isTransparent)
        return style.theme.tint(colour, strength);
    auto thinned = colour;
    thinned.setAlphaF(static_cast<float>(strength));
    return thinned;
}

QColor Canvas::gridColour() const
{
    return style.isTransparent ? tint(style.theme.muted, 0.2) : style.theme.line;
}

void Canvas::hatch(const QRectF& area) const
{
    // The stripes' corners stay on the fill, where they only lighten it.
    const double inset = 0.035 * style.em;
    const auto rect = area.adjusted(inset, inset, -inset, -inset);
    if (rect.isEmpty())
        return;
    // Each stripe is cut to the rectangle here, since not every output format can clip.
    const double spacing = 0.55 * style.em;
    QList<QLineF> stripes;
    const auto first = static_cast<int>(std::ceil((rect.left() + rect.top()) / spacing));
    for (int index = first; index * spacing < rect.right() + rect.bottom(); ++index) {
        const double sum = index * spacing;
        const double left = std::max(rect.left(), sum - rect.bottom());
        const double right = std::min(rect.right(), sum - rect.top());
        stripes.append({left, sum - left, right, sum - right});
    }
    auto colour = style.theme.panel;
    colour.setAlphaF(0.38F);
    painter.setPen(QPen(colour, 0.1 * style.em, Qt::SolidLine, Qt::FlatCap));
    painter.drawLines(stripes);
}

void Canvas::dashedLine(const QLineF& line) const
{
    painter.setPen(QPen(style.theme.text, 0.1 * style.em, Qt::DashLine, Qt::FlatCap));
    painter.drawLine(line);
}

} // namespace npuscope
