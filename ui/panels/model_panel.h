#pragma once

#include "ui/state/bench.h"

#include <QWidget>

class QLabel;
class QListWidget;

namespace npuscope {

class ModelList;

/// The list of models, and below it the selected model's runs.
class ModelPanel : public QWidget {
public:
    /// `addActions` are the ways to add models.
    ModelPanel(Library& library, Bench& bench, const QList<QAction*>& addActions);

private:
    void refresh();

    Library& m_library;
    ModelList* m_models;
    QLabel* m_hint;
    QListWidget* m_history;
};

} // namespace npuscope
