#pragma once

#include "ui/state/library.h"

#include <QScrollArea>

class QDoubleSpinBox;
class QGridLayout;

namespace npuscope {

struct StageGain;

/// The frame's parts, ranked by what removing each would gain, with the fields that suppose a change to it.
class WhatIfEditor : public QScrollArea {
public:
    explicit WhatIfEditor(Library& library);

    /// Builds its rows anew only when the figures change, so as not to disturb a field that is being typed in.
    void showFrame(const FrameTime& frame);

private:
    void addRow(QGridLayout& grid, const FrameTime& frame, const StageGain& gain);
    void addReplacement(QGridLayout& grid, int row, const StageTime& stage, QDoubleSpinBox& time);
    /// What the stage's time field stands for: the replacing model's time, the entered one, or the stage's own.
    double supposedTime(const StageTime& stage) const;
    StageChange changeTo(const std::string& stage) const;
    void change(const std::string& stage, const std::function<void(StageChange&)>& edit);

    Library& m_library;
    /// The trace that the changes are for; null for the described frame.
    ResultPtr m_trace;
    std::optional<std::string> m_shown;
    /// Each brings a time field up to date with the model that replaces its stage's.
    std::vector<std::function<void()>> m_timeUpdates;
};

} // namespace npuscope
