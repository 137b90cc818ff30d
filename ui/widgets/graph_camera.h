#pragma once

#include <QRectF>

#include <vector>

namespace npuscope {

/// Which part of a scene a viewport shows. Points of the viewport are in pixels from its corner.
class GraphCamera {
public:
    void setSizes(QSizeF scene, QSizeF viewport);

    double scale() const { return m_pose.scale; }
    /// Where the scene's corner lies in the viewport.
    QPointF origin() const { return m_pose.origin; }
    QPointF toScene(QPointF point) const { return (point - origin()) / scale(); }
    QRectF toViewport(const QRectF& rect) const { return {origin() + rect.topLeft() * scale(), rect.size() * scale()}; }
    QRectF visible() const { return {toScene({}), m_viewport / scale()}; }
    bool showsAll() const;
    bool showsFullHeight() const;
    /// The scale at which all of the scene shows.
    double wholeScale() const;

    /// `anchor` keeps its place in the viewport. A factor above 1 zooms in.
    void zoom(double factor, QPointF anchor);
    void pan(QPointF pixels);
    /// Puts a point of the scene at a point of the viewport, as far as the scene's edges allow.
    void place(QPointF inScene, QPointF inViewport, double scale);
    void centreOn(QPointF inScene, double scale);

    /// Jumps, which back() undoes.
    void show(const QRectF& rect, double leastScale, double mostScale);
    void showAll();
    void back();
    void forward();
    void forgetJumps();

private:
    struct Pose {
        double scale = 1;
        QPointF origin;
    };

    void moveTo(Pose pose);

    QSizeF m_scene{1, 1};
    QSizeF m_viewport{1, 1};
    Pose m_pose;
    std::vector<Pose> m_earlier;
    std::vector<Pose> m_later;
};

} // namespace npuscope
