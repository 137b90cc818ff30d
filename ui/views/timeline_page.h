#pragma once

#include "core/analysis/application/chosen_frame.h"

#include <QWidget>

#include <functional>

class QPushButton;

namespace npuscope {

class FlameView;
struct FlameItem;

/// A trace's timeline, which moves to the chosen frame. A selected call of a model offers that model's layers.
class TimelinePage : public QWidget {
public:
    /// `openLayers` gets the model's path on the board.
    explicit TimelinePage(const std::function<void(const std::string&)>& openLayers);

    void showFrame(const FrameTime& frame, const FrameChoice& choice);

private:
    /// Null unless a model's call is selected.
    const FlameItem* selectedModel() const;
    void offerLayers();

    FlameView* m_flame;
    QPushButton* m_layers;
    ResultPtr m_trace;
    FrameChoice m_choice;
};

} // namespace npuscope
