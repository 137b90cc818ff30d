#pragma once

#include "ui/charts/theme.h"

#include <QPainter>

namespace npuscope {

struct ChartStyle {
    Theme theme;
    /// The size of ordinary text in pixels. Every other length is a multiple of it.
    double em = 12;
    /// A slide has a large title and wide margins.
    bool isSlide = false;
};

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

    QFont font(double scale = 1, QFont::Weight weight = QFont::Normal) const
    {
        return themeFont(style.em * scale, weight);
    }
    double width(const QString& text, const QFont& font) const;
    /// One line, shortened in the middle if it does not fit.
    void text(const QRectF& rect, const QString& text, const QFont& font, const QColor& colour,
              Qt::Alignment alignment = Qt::AlignLeft) const;
    /// Diagonal stripes: the mark of a figure that was not measured.
    void hatch(const QRectF& rect) const;
    void dashedLine(const QLineF& line) const;
};

/// A round step that cuts `range` into about `count` parts.
double tickStep(double range, double count);
/// Digits after the point that tell such steps apart.
int decimalsFor(double step);

} // namespace npuscope
