#include "ui/widgets/table_view.h"

#include "core/writers/report.h"
#include "ui/widgets/appearance.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

#include <numeric>
#include <set>

namespace npuscope {
namespace {

constexpr int cellPadding = 7;

/// Puts the sort arrow below the title, where the stock header would set width aside for it in every column.
class Header : public QHeaderView {
public:
    Header()
        : QHeaderView(Qt::Horizontal)
    {
        setSectionsClickable(true);
    }

    QSize sectionSizeFromContents(int section) const override
    {
        return QFontMetrics(themeFont(12)).size(0, titleOf(section)) + QSize(2 * cellPadding, 10);
    }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override
    {
        const auto& theme = currentTheme();
        const bool isSorted = isSortIndicatorShown() && sortIndicatorSection() == section;
        painter->fillRect(rect, theme.panel);
        painter->fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), theme.tint(theme.muted, 0.42));
        painter->setFont(themeFont(12));
        painter->setPen(isSorted ? theme.accent : theme.muted);
        painter->drawText(rect.adjusted(cellPadding, 4, -cellPadding, 0),
                          model()->headerData(section, orientation(), Qt::TextAlignmentRole).toInt() | Qt::TextDontClip,
                          titleOf(section));
        if (isSorted) {
            const double tip = sortIndicatorOrder() == Qt::AscendingOrder ? -4 : 4;
            const QPointF base(rect.center().x(), rect.bottom() - 3 - tip / 2);
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(theme.accent);
            painter->drawPolygon(QPolygonF({base + QPointF(-4, 0), base + QPointF(4, 0), base + QPointF(0, tip)}));
        }
    }

private:
    QString titleOf(int section) const { return model()->headerData(section, orientation()).toString(); }
};

} // namespace

TableView::TableView(const char* name, bool isSortable)
    : m_model(new TableModel(this))
{
    setObjectName(toQt(name));
    setAccessibleName(toQt(name));
    setHorizontalHeader(new Header);
    setModel(m_model);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setTextElideMode(Qt::ElideMiddle);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(26);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setMinimumSectionSize(20);
    horizontalHeader()->setResizeContentsPrecision(100);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setSortIndicatorClearable(true);
    setSortingEnabled(isSortable);
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &TableView::restoreSelection,
            Qt::QueuedConnection);

    auto* copy = addAction(QStringLiteral("Copy Table"), QKeySequence::Copy,
                           [this] { QGuiApplication::clipboard()->setText(toQt(clipboardText(table()))); });
    copy->setShortcutContext(Qt::WidgetShortcut);
    setContextMenuPolicy(Qt::ActionsContextMenu);
}

void TableView::setTable(Table table)
{
    const QScopedValueRollback updating(m_isUpdating, true);
    const bool hasOtherColumns = table.columns != m_model->table().columns;
    const bool hasOtherRows = table.rows.size() != m_model->table().rows.size();
    if (hasOtherColumns)
        horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    m_model->setTable(std::move(table));
    fitColumns(hasOtherColumns || hasOtherRows);
    restoreSelection();
}

/// Numeric columns only grow while the rows stay, so that live figures do not jitter. Spare width is shared out;
/// when there is too little, text columns give way before any number is pushed out of sight.
void TableView::fitColumns(bool mayShrink)
{
    const auto& columns = table().columns;
    m_naturalWidths.resize(columns.size());
    if (columns.empty())
        return;
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const int floor = mayShrink || !columns[column].isNumeric ? 0 : m_naturalWidths[column];
        m_naturalWidths[column] =
            std::max({floor, horizontalHeader()->sectionSizeHint(column), std::min(sizeHintForColumn(column), 900)});
    }
    auto widths = m_naturalWidths;
    const int spare = viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0);
    if (columns.back().isCode) {
        // Code scrolls sideways instead of being shortened.
        widths.back() += std::max(0, spare);
        for (int column = 0; const int width : widths)
            setColumnWidth(column++, width);
        return;
    }
    const auto giveOf = [&](std::size_t column) {
        // The first column has names. The others' fixed labels, such as a limit, fit in this width and stay whole.
        const int narrowest = column == 0 ? 150 : 200;
        return columns[column].isNumeric ? 0 : std::max(0, m_naturalWidths[column] - narrowest);
    };
    int give = 0;
    for (std::size_t column = 0; column < widths.size(); ++column)
        give += giveOf(column);
    for (std::size_t column = 0; column < widths.size(); ++column) {
        if (spare >= 0)
            widths[column] += spare / static_cast<int>(widths.size());
        else if (give > 0 && give >= -spare)
            widths[column] -= (giveOf(column) * -spare + give - 1) / give;
        else
            widths[column] = std::min(widths[column], 240);
        setColumnWidth(static_cast<int>(column), widths[column]);
    }
}

void TableView::selectKey(const std::string& key)
{
    selectKeys({key});
}

void TableView::selectKeys(std::vector<std::string> keys)
{
    std::erase(keys, "");
    const bool isNew = keys != m_selectedKeys;
    m_selectedKeys = std::move(keys);
    restoreSelection();
    if (isNew && selectionModel()->hasSelection())
        scrollTo(m_model->index(currentIndex().row(), std::max(0, columnAt(0))));
}

void TableView::restoreSelection()
{
    const QScopedValueRollback updating(m_isUpdating, true);
    const auto& rows = table().rows;
    const int current = currentIndex().row();
    // Rows may share a key, and then the one that was picked stays selected.
    const bool keepsCurrent = m_selectedKeys.size() == 1 && current >= 0 && rows[current].key == m_selectedKeys[0];
    std::set<std::string> wanted(m_selectedKeys.begin(), m_selectedKeys.end());
    QItemSelection selection;
    for (int row = keepsCurrent ? current : 0; row < std::ssize(rows) && !wanted.empty(); ++row) {
        if (wanted.erase(rows[row].key) > 0)
            selection.select(m_model->index(row, 0), m_model->index(row, m_model->columnCount() - 1));
    }
    setAutoScroll(false);
    if (!selection.isEmpty() && !keepsCurrent)
        selectionModel()->setCurrentIndex(selection.first().topLeft(), QItemSelectionModel::NoUpdate);
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    setAutoScroll(true);
}

void TableView::limitHeight(int tallest)
{
    m_tallest = tallest;
    const int scrollBar =
        horizontalHeader()->length() > viewport()->width() ? horizontalScrollBar()->sizeHint().height() : 0;
    setFixedHeight(
        std::min(tallest, horizontalHeader()->sizeHint().height() + verticalHeader()->length() + scrollBar + 2));
}

void TableView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected)
{
    QTableView::selectionChanged(selected, deselected);
    // A click on one of several selected rows only deselects the others.
    const auto rows = selectionModel()->selectedRows();
    if (m_isUpdating || rows.size() != 1)
        return;
    const auto key = table().rows[rows.first().row()].key;
    m_selectedKeys = {key};
    emit keyPicked(key);
}

void TableView::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    fitColumns(false);
    if (m_tallest > 0)
        limitHeight(m_tallest);
}

} // namespace npuscope
