#include "ui/widgets/graph_camera.h"

#include <algorithm>

namespace npuscope {
namespace {

constexpr double largestGraphScale = 3;
/// A small graph is not blown up beyond this to fill the window.
constexpr double largestWholeScale = 1.3;

/// A scene that fits is centred. One that does not may leave some room at its ends, for the map.
double clampedOrigin(double origin, double scene, double viewport)
{
    const double slack = viewport / 4;
    return scene <= viewport + 0.5 ? (viewport - scene) / 2 : std::clamp(origin, viewport - scene - slack, 0.0);
}

} // namespace

void GraphCamera::setSizes(QSizeF scene, QSizeF viewport)
{
    m_scene = scene.expandedTo({1, 1});
    m_viewport = viewport.expandedTo({1, 1});
    moveTo(m_pose);
}

bool GraphCamera::showsAll() const
{
    return showsFullHeight() && m_scene.width() * scale() <= m_viewport.width() + 0.5;
}

bool GraphCamera::showsFullHeight() const
{
    return m_scene.height() * scale() <= m_viewport.height() + 0.5;
}

double GraphCamera::wholeScale() const
{
    return std::min({m_viewport.width() / m_scene.width(), m_viewport.height() / m_scene.height(), largestWholeScale});
}

void GraphCamera::moveTo(Pose pose)
{
    m_pose.scale = std::clamp(pose.scale, wholeScale(), largestGraphScale);
    m_pose.origin = {clampedOrigin(pose.origin.x(), m_scene.width() * scale(), m_viewport.width()),
                     clampedOrigin(pose.origin.y(), m_scene.height() * scale(), m_viewport.height())};
}

void GraphCamera::place(QPointF inScene, QPointF inViewport, double scale)
{
    scale = std::clamp(scale, wholeScale(), largestGraphScale);
    moveTo({scale, inViewport - inScene * scale});
}

void GraphCamera::centreOn(QPointF inScene, double scale)
{
    place(inScene, QRectF({}, m_viewport).center(), scale);
    // Room beyond the scene's ends is only for those who drag it there.
    moveTo({m_pose.scale,
            {std::max(origin().x(), m_viewport.width() - m_scene.width() * m_pose.scale),
             std::max(origin().y(), m_viewport.height() - m_scene.height() * m_pose.scale)}});
}

void GraphCamera::zoom(double factor, QPointF anchor)
{
    place(toScene(anchor), anchor, scale() * factor);
}

void GraphCamera::pan(QPointF pixels)
{
    moveTo({scale(), origin() + pixels});
}

void GraphCamera::show(const QRectF& rect, double leastScale, double mostScale)
{
    m_earlier.push_back(m_pose);
    m_later.clear();
    const double fitting = std::min(m_viewport.width() / rect.width(), m_viewport.height() / rect.height());
    centreOn(rect.center(), std::clamp(0.94 * fitting, leastScale, mostScale));
}

void GraphCamera::showAll()
{
    show({{}, m_scene}, wholeScale(), wholeScale());
}

void GraphCamera::back()
{
    if (m_earlier.empty())
        return;
    m_later.push_back(m_pose);
    moveTo(m_earlier.back());
    m_earlier.pop_back();
}

void GraphCamera::forward()
{
    if (m_later.empty())
        return;
    m_earlier.push_back(m_pose);
    moveTo(m_later.back());
    m_later.pop_back();
}

void GraphCamera::forgetJumps()
{
    m_earlier.clear();
    m_later.clear();
}

} // namespace npuscope
