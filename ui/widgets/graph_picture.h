#pragma once

#include "ui/charts/graph_plot.h"
#include "ui/widgets/graph_camera.h"

#include <QPixmap>

namespace npuscope {

/// A graph as it was last painted, and its map. A pan moves the picture, and paints only the strips that come into
/// view.
class GraphPicture {
public:
    /// To be called when the layout or the matches change.
    void forget();
    void paint(Canvas& canvas, const QRect& room, const GraphLayout& layout, const GraphCamera& camera,
               const std::vector<bool>& matches);
    /// The whole graph in miniature, stretched over `rect`.
    void paintMap(Canvas& canvas, const QRect& rect, const GraphLayout& layout, const std::vector<bool>& matches);

private:
    QPixmap m_picture;
    QPixmap m_map;
    /// In the device's pixels.
    QPoint m_origin;
    double m_scale = 0;
    QColor m_background;
};

} // namespace npuscope
