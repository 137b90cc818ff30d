#pragma once

#include "ui/state/bench.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QListWidgetItem;

namespace npuscope {

/// The list of models, and below it the selected model's runs.
class ModelPanel : public QWidget {
public:
    /// `addActions` are the ways to add models.
    ModelPanel(Library& library, Bench& bench, const QList<QAction*>& addActions);

private:
    void refresh();
    void describe(QListWidgetItem& item, const ModelEntry& entry) const;
    void connectModelList();

    Library& m_library;
    Bench& m_bench;
    QListWidget* m_models;
    QLabel* m_hint;
    QListWidget* m_history;
    /// A click on a tick box is not a click on the model.
    bool m_hasJustTicked = false;
};

} // namespace npuscope
