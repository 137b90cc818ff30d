#include "ui/charts/slide_bodies.h"

namespace npuscope {
namespace {

/// As few lines as fit, of about equal length, so that no word is left alone on the last.
QStringList evenLines(const Canvas& canvas, const QString& text, const QFont& font, double width)
{
    constexpr int mostLines = 4;
    auto lines = canvas.wrap(text, font, width, mostLines);
    for (int percent = 95; percent >= 55 && lines.size() > 1 && lines.size() < mostLines; percent -= 5) {
        auto narrower = canvas.wrap(text, font, width * percent / 100, mostLines);
        if (narrower.size() > lines.size())
            break;
        lines = std::move(narrower);
    }
    return lines;
}

} // namespace

void paintCover(Canvas& canvas, const QRectF& rect, const Figure& captions)
{
    const auto& theme = canvas.style.theme;
    const double em = canvas.style.em;
    canvas.painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    const QRectF band(rect.topLeft(), QSizeF(rect.width(), 0.68 * rect.height()));
    canvas.painter.fillRect(band, theme.accent);

    const double margin = 5 * em;
    const double width = rect.width() - 2 * margin;
    const auto titleFont = canvas.font(3.2, QFont::DemiBold);
    const auto title = evenLines(canvas, toQt(captions.title), titleFont, width);
    const double titleHeight = lineHeight(titleFont) * static_cast<double>(title.size());
    const double left = rect.left() + margin;
    canvas.lines({left, band.bottom() - 2.5 * em - titleHeight, width, titleHeight}, title, titleFont,
                 inkOn(theme.accent));

    const auto subtitleFont = canvas.font(1.7);
    canvas.lines({left, band.bottom() + 2.2 * em, width, 0},
                 canvas.wrap(toQt(captions.subtitle), subtitleFont, width, 2), subtitleFont, theme.text);
    canvas.lines({left, rect.bottom() - 3.6 * em, width, 0}, {toQt(captions.footer)}, canvas.font(1.1), theme.muted);
}

} // namespace npuscope
