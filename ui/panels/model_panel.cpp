#include "ui/panels/model_panel.h"

#include "core/analysis/model/headline.h"
#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "ui/dialogs/run_dialogs.h"
#include "ui/panels/model_row_delegate.h"
#include "ui/widgets/appearance.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>

namespace npuscope {
namespace {

using Role = ModelRowDelegate::Role;

QListWidget* makeList(const char* name)
{
    auto* list = new QListWidget;
    list->setObjectName(toQt(name));
    list->setAccessibleName(toQt(name));
    list->setItemDelegate(new ModelRowDelegate(list));
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setUniformItemSizes(true);
    return list;
}

void setCount(QListWidget& list, std::size_t count)
{
    while (std::cmp_greater(list.count(), count))
        delete list.takeItem(list.count() - 1);
    while (std::cmp_less(list.count(), count))
        list.addItem(QString());
}

std::string keyOf(const QListWidgetItem* item)
{
    return item ? item->data(Role::KeyRole).toString().toStdString() : "";
}

QDateTime startOf(const Result& result)
{
    return QDateTime::fromString(toQt(result.started), Qt::ISODateWithMs).toLocalTime();
}

std::string ageOf(const Result& result)
{
    const auto minutes = startOf(result).secsTo(QDateTime::currentDateTime()) / 60;
    if (minutes < 60)
        return minutes < 1 ? "now" : std::to_string(minutes) + " min ago";
    return minutes < 48 * 60 ? std::to_string(minutes / 60) + " h ago"
                             : std::to_string(minutes / 60 / 24) + " days ago";
}

void describeResult(QListWidgetItem& item, const Result& result, const std::string& when)
{
    const bool hasFailed = result.status == RunStatus::Failed;
    const auto state = result.status == RunStatus::Complete ? when : std::string(statusName(result.status));
    const auto origin = result.origin() == Origin::Measured ? "" : headlineOriginName(result);
    const auto& time = result.isOfModel() ? result.headlineTime() : result.metrics[metric::frameTime];
    item.setData(Role::FigureRole, time ? toQt((isHeadlineFloor(result) ? "≥ " : "") + briefTime(time)) : QString());
    item.setData(Role::NoteRole,
                 toQt(joined({origin.empty() ? state : std::string(origin), printable(result.target)}, " · ")));
    item.setData(Role::IsErrorRole, hasFailed);
    item.setToolTip(plainTooltip(
        joined({printable(result.name), printable(result.target) + ", " + ageOf(result),
                result.isOfModel() && time ? describeMetric(*result.metrics.find(result.headlineMetric())) : "",
                hasFailed ? printable(result.findings.front().message) : ""},
               "\n")));
}

std::string noteOnUnmeasured(const ModelEntry& entry)
{
    if (entry.problem)
        return entry.problem->cause;
    if (entry.info)
        return formatBytes(static_cast<double>(entry.info->bytes)) + " · click to measure";
    if (entry.source && entry.source->onBoard)
        return "on the board · click to measure";
    return "click to measure";
}

std::string tooltipOnUnmeasured(const ModelEntry& entry)
{
    if (entry.problem)
        return entry.problem->message();
    return entry.source ? entry.source->text() : entry.name;
}

} // namespace

ModelPanel::ModelPanel(Library& library, Bench& bench, const QList<QAction*>& addActions)
    : m_library(library)
    , m_bench(bench)
    , m_models(makeList("Models"))
    , m_hint(plainLabel(QStringLiteral("Drop models, results or folders here, or use Add."), "muted"))
    , m_history(makeList("History"))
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

    connectModelList();
    connect(m_history, &QListWidget::itemSelectionChanged, this,
            [this] { m_library.selectRun(keyOf(m_history->selectedItems().value(0))); });
    connect(&library, &Library::changed, this, &ModelPanel::refresh);
    connect(&bench, &Bench::changed, this, &ModelPanel::refresh);
    auto* ageing = new QTimer(this);
    ageing->callOnTimeout(this, &ModelPanel::refresh);
    ageing->start(std::chrono::seconds(30));
    refresh();
}

void ModelPanel::connectModelList()
{
    connect(m_models, &QListWidget::itemSelectionChanged, this, [this] {
        if (const auto* item = m_models->selectedItems().value(0))
            m_library.selectModel(keyOf(item));
    });
    connect(m_models, &QListWidget::itemPressed, this, [this] { m_hasJustTicked = false; });
    connect(m_models, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        m_hasJustTicked = true;
        m_library.edit([&](Workspace& workspace) {
            if (const auto model = std::ranges::find(workspace.models, keyOf(item), &WorkspaceModel::name);
                model != workspace.models.end())
                model->ticked = item->checkState() == Qt::Checked;
        });
    });
    connect(m_models, &QListWidget::clicked, this, [this](const QModelIndex& index) {
        if (!std::exchange(m_hasJustTicked, false))
            m_bench.measureIfNew(keyOf(m_models->item(index.row())));
    });

    const auto addCommand = [this](QListWidget* list, const char* label, Qt::Key key, auto command) {
        auto* action = list->addAction(toQt(label), key, this, [list, command] {
            if (const auto* item = list->currentItem())
                command(keyOf(item));
        });
        action->setShortcutContext(Qt::WidgetShortcut);
        list->setContextMenuPolicy(Qt::ActionsContextMenu);
    };
    addCommand(m_models, "Measure", Qt::Key_Return, [this](const std::string& name) { m_bench.measure({name}); });
    addCommand(m_models, "Rename…", Qt::Key_F2,
               [this](const std::string& name) { askForNewName(this, m_library, name); });
    addCommand(m_models, "Remove…", Qt::Key_Delete,
               [this](const std::string& name) { askToRemoveModel(this, m_library, name); });
    addCommand(m_history, "Delete This Run…", Qt::Key_Delete,
               [this](const std::string& id) { askToDeleteRun(this, m_library, id); });
}

void ModelPanel::describe(QListWidgetItem& item, const ModelEntry& entry) const
{
    item.setText(toQt(printable(entry.name)));
    item.setData(Role::KeyRole, toQt(entry.name));
    const auto tick = entry.ticked ? Qt::Checked : Qt::Unchecked;
    item.setData(Qt::CheckStateRole, entry.source ? QVariant(tick) : QVariant());
    const bool isWaiting = m_bench.isWaiting(entry.name);
    if (const auto result = m_library.resultFor(entry.name); result && !isWaiting) {
        describeResult(item, *result, ageOf(*result));
        return;
    }
    item.setData(Role::FigureRole, QString());
    item.setData(Role::NoteRole, toQt(isWaiting ? "waiting…" : printable(noteOnUnmeasured(entry))));
    item.setData(Role::IsErrorRole, entry.problem && !isWaiting);
    item.setToolTip(plainTooltip(printable(tooltipOnUnmeasured(entry))));
}

void ModelPanel::refresh()
{
    const QSignalBlocker quietModels(m_models);
    const QSignalBlocker quietHistory(m_history);
    const auto& selected = m_library.workspace().selectedModel;
    const auto entries = m_library.models();
    setCount(*m_models, entries.size());
    m_hint->setVisible(entries.empty());
    for (int row = 0; row < m_models->count(); ++row) {
        describe(*m_models->item(row), entries[row]);
        if (entries[row].name == selected && !m_models->item(row)->isSelected())
            m_models->setCurrentRow(row, QItemSelectionModel::ClearAndSelect);
    }

    const auto runs = m_library.history(selected);
    const auto shown = m_library.selectedResult();
    setCount(*m_history, runs.size());
    for (int row = 0; row < m_history->count(); ++row) {
        auto& item = *m_history->item(row);
        item.setText(startOf(*runs[row]).toString(QStringLiteral("d MMM yyyy, HH:mm:ss")));
        item.setData(Role::KeyRole, toQt(runs[row]->id));
        describeResult(item, *runs[row], "");
        if (runs[row] == shown && !item.isSelected())
            m_history->setCurrentRow(row, QItemSelectionModel::ClearAndSelect);
    }
}

} // namespace npuscope
