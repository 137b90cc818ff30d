#pragma once

#include "ui/charts/canvas.h"
#include "ui/charts/graph_layout.h"

namespace npuscope {

inline QRectF toQt(const SceneRect& rect)
{
    return {rect.x, rect.y, rect.width, rect.height};
}

/// The whole model, folded to fit.
void paintPlot(Canvas& canvas, const QRectF& rect, const GraphChart& chart);

/// Paints what touches `visible`, in the scene's coordinates, and leaves out what is too small to read at `scale`.
/// `matches` has a flag for each card while a search is on, and is otherwise empty. The other cards fade.
void paintGraph(Canvas& canvas, const GraphLayout& layout, const QRectF& visible, double scale,
                const std::vector<bool>& matches = {});

void paintWire(Canvas& canvas, const SceneWire& wire, const QColor& colour, double width);

} // namespace npuscope
