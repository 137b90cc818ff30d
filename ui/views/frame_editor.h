#pragma once

#include "ui/state/library.h"

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;
class QGridLayout;
class QMenu;
class QScrollArea;

namespace npuscope {

/// The form in which the user says what one frame of their application does.
class FrameEditor : public QWidget {
public:
    explicit FrameEditor(Library& library);

    /// Follows the library, without disturbing a field that is being typed in.
    void refresh();

private:
    void change(const std::function<void(FrameDescription&)>& edit);
    void addStageRow(std::size_t index);
    void fillAddMenu(QMenu& menu);
    QLayout* makeRateRow();

    Library& m_library;
    std::optional<FrameDescription> m_shown;
    QDoubleSpinBox* m_fps;
    QComboBox* m_source;
    QDoubleSpinBox* m_target;
    QGridLayout* m_grid = nullptr;
    QScrollArea* m_scroll;
};

} // namespace npuscope
