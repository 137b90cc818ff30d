#pragma once

#include "ui/state/library.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace npuscope {

class GraphView;
class PartSearch;

/// A model's graph with its tools. It shows and sets the library's selection of parts.
class GraphPage : public QWidget {
    Q_OBJECT

public:
    explicit GraphPage(Library& library);

    /// `result` may be null.
    void showResult(const ResultPtr& result);
    /// The graph has the whole height until the user asks for the table as well.
    bool wantsTable() const;

signals:
    void tableToggled();

private:
    QWidget* makeToolbar();
    /// What the colours of change are against; null if there is nothing.
    ResultPtr baselineOf(const ResultPtr& result) const;
    void redraw();
    void showState();

    Library& m_library;
    ResultPtr m_result;
    ResultPtr m_baseline;
    QComboBox* m_colour;
    QPushButton* m_heaviest;
    QPushButton* m_fold;
    QPushButton* m_table;
    GraphView* m_graph;
    PartSearch* m_search;
    QWidget* m_toolbar;
};

} // namespace npuscope
