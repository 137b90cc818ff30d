#include "ui/panels/model_list.h"

#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "ui/dialogs/run_dialogs.h"
#include "ui/panels/model_rows.h"
#include "ui/widgets/appearance.h"

#include <QAction>
#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPushButton>

#include <algorithm>

namespace npuscope {
namespace {

/// A click on a selected row's tick box leaves the selection as it is.
class TickList : public QListWidget {
protected:
    QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index, const QEvent* event) const override
    {
        const auto* mouse = dynamic_cast<const QMouseEvent*>(event);
        const bool isOnTickBox = mouse && index.data(Qt::CheckStateRole).isValid()
            && mouse->position().x() < visualRect(index).left() + ModelRowDelegate::tickBoxWidth;
        if (isOnTickBox && selectionModel()->isSelected(index))
            return QItemSelectionModel::NoUpdate;
        return QListWidget::selectionCommand(index, event);
    }
};

/// Every word must be in the name or the small print, so that "failed" and "sample" find those models.
bool passesFilter(const QListWidgetItem& item, const QString& filter)
{
    const auto text =
        QStringList{item.text(), item.data(ModelRowDelegate::TagRole).toString(),
                    item.data(ModelRowDelegate::IsErrorRole).toBool() ? QStringLiteral("failed") : QString()}
            .join(u' ');
    return std::ranges::all_of(filter.split(u' ', Qt::SkipEmptyParts),
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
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

ModelList::ModelList(Library& library, Bench& bench)
    : m_library(library)
    , m_bench(bench)
    , m_tickAll(new QCheckBox)
    , m_filter(new QLineEdit)
    , m_tools(sideBySide({m_tickAll, m_filter}))
    , m_list(styleRowList(new TickList, "Models"))
    , m_removeSamples(styledButton("Remove the Samples", "flat", "With their runs. Add brings the samples back."))
{
    m_tickAll->setObjectName(QStringLiteral("Tick all"));
    m_tickAll->setAccessibleName(m_tickAll->objectName());
    m_filter->setObjectName(QStringLiteral("Filter models"));
    m_filter->setAccessibleName(m_filter->objectName());
    m_filter->setToolTip(plainTooltip("Parts of a name, \"failed\" or \"sample\""));
    m_filter->setClearButtonEnabled(true);
    m_tools->layout()->setContentsMargins(7, 0, 0, 0);
    m_tools->layout()->setSpacing(2);
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_tools);
    layout->addWidget(m_list, 1);
    layout->addWidget(m_removeSamples);

    connect(m_filter, &QLineEdit::textChanged, this, &ModelList::refresh);
    connect(m_tickAll, &QCheckBox::clicked, this, [this](bool isTicked) { tick(listedNames(), isTicked); });
    connect(m_removeSamples, &QPushButton::clicked, &library, &Library::removeSamples);
    connectList();
    addCommands();
}

void ModelList::connectList()
{
    connect(m_list, &QListWidget::itemSelectionChanged, this, &ModelList::takeSelection);
    connect(m_list, &QListWidget::itemPressed, this, [this] { m_hasJustTicked = false; });
    connect(m_list, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        m_hasJustTicked = true;
        tick(item->isSelected() ? selectedNames() : std::vector{keyOf(item)}, item->checkState() == Qt::Checked);
    });
    connect(m_list, &QListWidget::itemClicked, this, [this](const QListWidgetItem* item) {
        if (std::exchange(m_hasJustTicked, false) || selectedNames() != std::vector{keyOf(item)})
            return;
        m_library.selectModel(keyOf(item));
        m_bench.measureIfNew(keyOf(item));
    });
}

void ModelList::addCommands()
{
    using Names = std::vector<std::string>;
    const auto add = [this](const char* label, const QKeySequence& key,
                            const std::function<void(const Names&)>& command) {
        auto* action = m_list->addAction(toQt(label), key, this, [this, command] {
            if (const auto names = selectedNames(); !names.empty())
                command(names);
        });
        action->setShortcutContext(Qt::WidgetShortcut);
    };
    add("Measure", Qt::Key_Return, [this](const Names& names) {
        emit m_bench.workRequested();
        m_bench.measure(names);
    });
    add("Tick", {}, [this](const Names& names) { tick(names, true); });
    add("Untick", {}, [this](const Names& names) { tick(names, false); });
    add("Rename…", Qt::Key_F2,
        [this](const Names&) { askForNewName(this, m_library, m_library.workspace().selectedModel); });
    add("Remove…", Qt::Key_Delete, [this](const Names& names) { askToRemoveModels(this, m_library, names); });
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
}

std::vector<std::string> ModelList::listedNames() const
{
    std::vector<std::string> names;
    for (int row = 0; row < m_list->count(); ++row) {
        if (!m_list->isRowHidden(row))
            names.push_back(keyOf(m_list->item(row)));
    }
    return names;
}

std::vector<std::string> ModelList::selectedNames() const
{
    std::vector<std::string> names;
    for (int row = 0; row < m_list->count(); ++row) {
        if (!m_list->isRowHidden(row) && m_list->item(row)->isSelected())
            names.push_back(keyOf(m_list->item(row)));
    }
    return names;
}

void ModelList::takeSelection()
{
    const auto names = selectedNames();
    if (names.empty()) {
        // The views always show some model, so the list goes back to that one.
        QTimer::singleShot(0, this, &ModelList::refresh);
        return;
    }
    const auto current = keyOf(m_list->currentItem());
    m_library.selectModels(names, std::ranges::count(names, current) > 0 ? current : names.front());
}

void ModelList::tick(const std::vector<std::string>& names, bool isTicked)
{
    m_library.edit([&](Workspace& workspace) {
        for (auto& model : workspace.models) {
            if (std::ranges::count(names, model.name) > 0)
                model.ticked = isTicked;
        }
    });
}

void ModelList::describe(QListWidgetItem& item, const ModelEntry& entry, bool isSample) const
{
    item.setText(toQt(printable(entry.name)));
    item.setData(ModelRowDelegate::KeyRole, toQt(entry.name));
    item.setData(ModelRowDelegate::TagRole, isSample ? QStringLiteral("sample") : QString());
    const auto state = entry.ticked ? Qt::Checked : Qt::Unchecked;
    item.setData(Qt::CheckStateRole, entry.source ? QVariant(state) : QVariant());
    const bool isWaiting = m_bench.isWaiting(entry.name);
    if (const auto result = m_library.resultFor(entry.name); result && !isWaiting) {
        describeResult(item, *result, ageOf(*result));
        return;
    }
    item.setData(ModelRowDelegate::FigureRole, QString());
    item.setData(ModelRowDelegate::NoteRole, toQt(isWaiting ? "waiting…" : printable(noteOnUnmeasured(entry))));
    item.setData(ModelRowDelegate::IsErrorRole, entry.problem && !isWaiting);
    item.setToolTip(plainTooltip(printable(tooltipOnUnmeasured(entry))));
}

void ModelList::showSelection()
{
    const auto names = m_library.selectedModels();
    QItemSelection selection;
    bool differs = false;
    for (int row = 0; row < m_list->count(); ++row) {
        const auto* item = m_list->item(row);
        const bool isSelected = std::ranges::count(names, keyOf(item)) > 0;
        differs = differs || isSelected != item->isSelected();
        if (isSelected)
            selection.select(m_list->model()->index(row, 0), m_list->model()->index(row, 0));
    }
    if (!differs)
        return;
    for (int row = 0; row < m_list->count(); ++row) {
        if (keyOf(m_list->item(row)) == m_library.workspace().selectedModel)
            m_list->setCurrentRow(row, QItemSelectionModel::NoUpdate);
    }
    m_list->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

void ModelList::showTickAll()
{
    const auto listed = listedNames();
    auto models = m_library.workspace().models;
    std::erase_if(models, [&](const WorkspaceModel& model) { return std::ranges::count(listed, model.name) == 0; });
    const auto ticked = std::ranges::count(models, true, &WorkspaceModel::ticked);
    m_tickAll->setEnabled(!models.empty());
    m_tickAll->setChecked(!models.empty() && ticked == std::ssize(models));
    m_tickAll->setToolTip(
        QStringLiteral("Tick or untick all that are listed. %1 of %2 are ticked.").arg(ticked).arg(models.size()));
}

void ModelList::refresh()
{
    const QSignalBlocker quiet(m_list);
    const auto entries = m_library.models();
    const auto samples = m_library.samples();
    setRowCount(*m_list, entries.size());
    for (int row = 0; row < m_list->count(); ++row) {
        describe(*m_list->item(row), entries[row], samples.contains(entries[row].name));
        if (const bool isHidden = !passesFilter(*m_list->item(row), m_filter->text());
            isHidden != m_list->isRowHidden(row))
            m_list->setRowHidden(row, isHidden);
    }
    showSelection();
    showTickAll();
    // So few are seen at a glance, and ticked one by one.
    constexpr std::size_t few = 3;
    m_tools->setVisible(entries.size() > few || !m_filter->text().isEmpty());
    m_filter->setPlaceholderText(QStringLiteral("Filter all %1").arg(entries.size()));
    m_removeSamples->setVisible(!samples.empty());
}

} // namespace npuscope
