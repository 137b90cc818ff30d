#pragma once

#include "ui/charts/canvas.h"
#include "ui/charts/flame_geometry.h"

#include <QWidget>

namespace npuscope {

/// Shows a Figure, and offers it to the clipboard or a file as a slide.
class FigureView : public QWidget {
    Q_OBJECT

public:
    /// `name` is what the export menu calls the chart.
    explicit FigureView(const char* name);

    virtual void setFigure(Figure figure);
    const Figure& figure() const { return m_figure; }
    /// For a chart beside another that has the same one. Exports keep it.
    void omitFooter(bool omits);
    /// As of the last painting.
    const std::vector<HitArea>& hitAreas() const { return m_hits; }

    /// As a light 16:9 picture, whatever the window's theme and size.
    void copyImage();
    /// The part of a flame chart that is shown, and so exported.
    virtual std::optional<Interval> flameView() const { return std::nullopt; }

signals:
    /// A bar was clicked; `key` is the id of its run.
    void keyPicked(const std::string& key);
    void exportRequested();
    void exported(const QString& message);

protected:
    static ChartStyle chartStyle();
    virtual std::string tooltipAt(const QPointF& position) const;
    void showExportMenu(const QPoint& globalPosition);

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    const HitArea* hitAt(const QPointF& position) const;

    Figure m_figure;
    std::vector<HitArea> m_hits;
    bool m_omitsFooter = false;
};

} // namespace npuscope
