#pragma once

#include "ui/state/library.h"

#include <QScrollArea>

namespace npuscope {

/// All that is known of the selected layer or operator, with links to its neighbours.
class InspectorPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit InspectorPanel(Library& library);

signals:
    /// It has something to show only while a part of the selected run is selected.
    void filled(bool hasContent);

private:
    void refresh();
    QWidget* makePage(const Inspection& inspection);
    QWidget* makeLink(const Inspection::Link& link);

    Library& m_library;
    std::optional<Inspection> m_shown;
};

} // namespace npuscope
