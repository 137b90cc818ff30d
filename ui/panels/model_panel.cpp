#include "ui/panels/model_panel.h"

#include "ui/dialogs/run_dialogs.h"
#include "ui/panels/model_list.h"
#include "ui/panels/model_rows.h"
#include "ui/widgets/appearance.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

namespace npuscope {

ModelPanel::ModelPanel(Library& library, Bench& bench, const QList<QAction*>& addActions)
    : m_library(library)
    , m_models(new ModelList(library, bench))
    , m_hint(plainLabel(QStringLiteral("Drop models, results or folders here, or use Add."), "muted"))
    , m_history(styleRowList(new QListWidget, "History"))
{
    auto* add = menuButton("Add", "flat");
    add->setObjectName(QStringLiteral("Add models"));
    add->menu()->addActions(addActions);
    auto* header = new QHBoxLayout;
    header->addWidget(plainLabel(QStringLiteral("  MODELS"), "heading"), 1);
    header->addWidget(add);

    m_hint->setWordWrap(true);
    m_hint->setMargin(8);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addLayout(header);
    layout->addWidget(m_hint);
    layout->addWidget(m_models, 7);
    layout->addSpacing(6);
    layout->addWidget(plainLabel(QStringLiteral("  HISTORY"), "heading"));
    layout->addWidget(m_history, 2);

    auto* deleteRun = m_history->addAction(QStringLiteral("Delete This Run…"), Qt::Key_Delete, this, [this] {
        if (const auto* item = m_history->currentItem())
            askToDeleteRun(this, m_library, keyOf(item));
    });
    deleteRun->setShortcutContext(Qt::WidgetShortcut);
    m_history->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(m_history, &QListWidget::itemSelectionChanged, this,
            [this] { m_library.selectRun(keyOf(m_history->selectedItems().value(0))); });
    connect(&library, &Library::changed, this, &ModelPanel::refresh);
    connect(&bench, &Bench::changed, this, &ModelPanel::refresh);
    auto* ageing = new QTimer(this);
    ageing->callOnTimeout(this, &ModelPanel::refresh);
    ageing->start(std::chrono::seconds(30));
    refresh();
}

void ModelPanel::refresh()
{
    m_models->refresh();
    m_hint->setVisible(m_library.models().empty());

    const QSignalBlocker quietHistory(m_history);
    const auto runs = m_library.history(m_library.workspace().selectedModel);
    const auto shown = m_library.selectedResult();
    setRowCount(*m_history, runs.size());
    for (int row = 0; row < m_history->count(); ++row) {
        auto& item = *m_history->item(row);
        item.setText(startOf(*runs[row]).toString(QStringLiteral("d MMM yyyy, HH:mm:ss")));
        item.setData(ModelRowDelegate::KeyRole, toQt(runs[row]->id));
        describeResult(item, *runs[row], "");
        if (runs[row] == shown && !item.isSelected())
            m_history->setCurrentRow(row, QItemSelectionModel::ClearAndSelect);
    }
}

} // namespace npuscope
