#include "ui/widgets/strip_view.h"

#include "core/text/strings.h"

#include <QKeyEvent>
#include <QWheelEvent>

namespace npuscope {

StripView::StripView()
    : FigureView("Frames")
{
    setFocusPolicy(Qt::StrongFocus);
    connect(this, &FigureView::keyPicked, this,
            [this](const std::string& key) { emit framePicked(parseCount(key).value_or(0)); });
}

void StripView::showFrames(const FrameTime& frame, const FrameChoice& choice)
{
    const bool isSameRun = m_frame.trace && frame.trace && m_frame.trace->id == frame.trace->id;
    m_frame = frame;
    m_choice = choice;
    setRange(isSameRun ? m_range : FrameRange{});
}

std::size_t StripView::frameCount() const
{
    return m_frame.trace ? m_frame.trace->application->frames.size() : 0;
}

void StripView::setRange(FrameRange range)
{
    m_range = range;
    setFigure(frameStripFigure(m_frame, m_choice, m_range));
}

void StripView::zoom(double factor, double anchor)
{
    constexpr double fewestFrames = 10;
    const auto count = static_cast<double>(frameCount());
    const auto first = static_cast<double>(m_range.first);
    const double shown = std::min(static_cast<double>(m_range.end), count) - first;
    const double length = std::max(fewestFrames, std::round(shown * factor));
    if (length >= count) {
        setRange({});
        return;
    }
    const auto start =
        static_cast<std::size_t>(std::clamp(std::round(first + anchor * (shown - length)), 0.0, count - length));
    setRange({start, start + static_cast<std::size_t>(length)});
}

void StripView::wheelEvent(QWheelEvent* event)
{
    zoom(std::pow(0.998, event->angleDelta().y()), event->position().x() / width());
}

void StripView::mouseDoubleClickEvent(QMouseEvent*)
{
    setRange({});
}

void StripView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (frameCount() > 0 && (key == Qt::Key_Left || key == Qt::Key_Right)) {
        const auto current = chosenFrame(*m_frame.trace->application, m_choice);
        const auto next =
            key == Qt::Key_Left ? std::max<std::size_t>(current, 1) - 1 : std::min(current + 1, frameCount() - 1);
        if (const auto length = m_range.end - m_range.first; next < m_range.first || next >= m_range.end)
            m_range = {next - std::min(next, length / 2), next - std::min(next, length / 2) + length};
        emit framePicked(next);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Minus) {
        zoom(key == Qt::Key_Plus ? 0.5 : 2, 0.5);
    } else if (key == Qt::Key_0) {
        setRange({});
    } else {
        FigureView::keyPressEvent(event);
    }
}

} // namespace npuscope
