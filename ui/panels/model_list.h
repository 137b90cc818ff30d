#pragma once

#include "ui/state/bench.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;
class QListWidget;
class QListWidgetItem;
class QPushButton;

namespace npuscope {

/// The workspace's models, to filter, select, tick, measure and remove, singly or together.
class ModelList : public QWidget {
public:
    ModelList(Library& library, Bench& bench);

    void refresh();

private:
    void connectList();
    void addCommands();
    void describe(QListWidgetItem& item, const ModelEntry& entry, bool isSample) const;
    void showSelection();
    void showTickAll();
    void takeSelection();
    void tick(const std::vector<std::string>& names, bool isTicked);
    /// Both leave out the models that the filter hides.
    std::vector<std::string> listedNames() const;
    std::vector<std::string> selectedNames() const;

    Library& m_library;
    Bench& m_bench;
    QCheckBox* m_tickAll;
    QLineEdit* m_filter;
    QWidget* m_tools;
    QListWidget* m_list;
    QPushButton* m_removeSamples;
    /// A click on a tick box is not a click on the model.
    bool m_hasJustTicked = false;
};

} // namespace npuscope
