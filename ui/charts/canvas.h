#pragma once

#include "ui/charts/theme.h"

#include <QPainter>

namespace npuscope {

struct ChartStyle {
    Theme theme;
    /// The size of ordinary text in pixels. Every other length is a multiple of it.
    double em = 12;
    /// A slide has a large title, wide margins and a typeface that other computers have.
    bool isSlide = false;
    /// Nothing is painted behind the chart or its labels.
    bool isTransparent = false;
};

/// No text is smaller than this many ems: 10 pixels in the window, and 10 points on a slide.
constexpr double smallestText = 0.8;

/// Every slide is laid out at this size, and then scaled.
constexpr QSizeF slideSize(1920, 1080);
ChartStyle slideStyle(const Theme& theme, bool isTransparent = false);

/// A part of a painted chart that answers to the mouse.
struct HitArea {
    QRectF rect;
    std::string key;
    std::string tooltip;
};

/// A painter with a style, and the few strokes that all charts share.
struct Canvas {
    QPainter& painter;
    const ChartStyle& style;
    std::vector<HitArea> hits;

    QFont font(double scale = 1, QFont::Weight weight = QFont::Normal) const;
    double width(const QString& text, const QFont& font) const;
    /// One line, shortened if it does not fit, but never within a number.
    void text(const QRectF& rect, const QString& text, const QFont& font, const QColor& colour,
              Qt::Alignment alignment = Qt::AlignLeft) const;
    /// Breaks between words where it can. The last line holds all the rest, for text() to shorten.
    QStringList wrap(const QString& text, const QFont& font, double width, int mostLines) const;
    /// From the top of `rect` down, lineHeight() apart.
    void lines(const QRectF& rect, const QStringList& lines, const QFont& font, const QColor& colour,
               Qt::Alignment alignment = Qt::AlignLeft) const;
    /// Fades what lies behind a label, unless the background is transparent.
    void veil(const QRectF& rect) const;
    /// `colour` thinned with whatever the background is; `strength` runs from 0 to 1.
    QColor tint(const QColor& colour, double strength) const;
    QColor gridColour() const;
    /// Diagonal stripes: the mark of a figure that was not measured.
    void hatch(const QRectF& area) const;
    void dashedLine(const QLineF& line) const;
};

inline double lineHeight(const QFont& font)
{
    return 1.25 * font.pixelSize();
}

} // namespace npuscope
