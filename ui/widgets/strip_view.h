#pragma once

#include "core/figures/application_figures.h"
#include "ui/widgets/figure_view.h"

namespace npuscope {

/// The strip of frames. The wheel, + and - zoom, a double click or 0 shows all, and the arrow keys walk the frames.
class StripView : public FigureView {
    Q_OBJECT

public:
    StripView();

    void showFrames(const FrameTime& frame, const FrameChoice& choice);

signals:
    void framePicked(std::size_t frame);

protected:
    void wheelEvent(QWheelEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::size_t frameCount() const;
    /// `anchor` is the part of the width that stays in place.
    void zoom(double factor, double anchor);
    void setRange(FrameRange range);

    FrameTime m_frame;
    FrameChoice m_choice;
    FrameRange m_range;
};

} // namespace npuscope
