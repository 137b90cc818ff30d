#pragma once

#include "ui/state/bench.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace npuscope {

/// Part of the line above the Frame view. It offers the example until there is a trace, and then leads to the script of
/// a trace that was uploaded from this computer.
class ScriptBar : public QWidget {
public:
    ScriptBar(Library& library, Bench& bench);

    void showFrame(const FrameTime& frame);

private:
    /// Empty unless this user has typed or accepted the profile, since the desktop decides what opens a file.
    Path scriptOf(const Result& trace) const;
    void openScript();

    Library& m_library;
    QLabel* m_text;
    QPushButton* m_example;
    QPushButton* m_open;
    Path m_script;
};

} // namespace npuscope
