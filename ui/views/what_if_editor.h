#pragma once

#include "ui/state/library.h"

#include <QScrollArea>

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
    void change(const std::string& stage, const std::function<void(StageChange&)>& edit);

    Library& m_library;
    /// The trace that the changes are for; null for the described frame.
    ResultPtr m_trace;
    std::optional<std::string> m_shown;
};

} // namespace npuscope
