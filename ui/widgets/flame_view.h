#pragma once

#include "ui/charts/flame_plot.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/flame_navigator.h"

namespace npuscope {

/// A flame chart that answers to keys and mouse. The bindings are listed in docs/window.md.
class FlameView : public FigureView {
    Q_OBJECT

public:
    explicit FlameView(const char* name = "Flame chart");

    void setFigure(Figure figure) override { setFigure(std::move(figure), false); }
    void setFigure(Figure figure, bool keepsView);

    const FlameNavigator& navigator() const { return m_navigator; }
    /// Applies a change to the navigator, repaints, and emits navigated().
    void navigate(const std::function<void(FlameNavigator&)>& change);
    /// Where a span was last painted.
    QRectF rectOf(SpanPlace place) const;

signals:
    void navigated();
    void orderRequested(int index);
    /// Esc was pressed while a search is on.
    void searchDismissed();

protected:
    std::optional<Interval> flameView() const override { return m_navigator.view(); }
    std::string tooltipAt(const QPointF& position) const override;

    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    enum class Drag { None, Range, Pan, Map };

    double positionAt(double x) const;
    double xOf(double position) const;
    std::optional<SpanPlace> placeAt(const QPointF& point) const;
    std::string counterTooltipAt(const QPointF& position) const;
    void zoomToSelection();
    void escape();
    void paintMap(Canvas& canvas) const;
    void paintMarks(Canvas& canvas) const;

    FlameNavigator m_navigator;
    FlameLayout m_layout;
    QRectF m_map;
    std::optional<SpanPlace> m_hovered;
    /// A stretch of time marked by dragging.
    std::optional<Interval> m_range;
    Drag m_drag = Drag::None;
    bool m_hasMoved = false;
    QPointF m_pressed;
    QPointF m_pointer;
};

} // namespace npuscope
