#include "ui/widgets/table_model.h"

#include "core/text/strings.h"
#include "ui/widgets/appearance.h"

#include <QApplication>

namespace npuscope {
namespace {

QVariant alignmentOf(const Column& column, Qt::Alignment vertical)
{
    return static_cast<int>(vertical | (column.isNumeric ? Qt::AlignRight : Qt::AlignLeft));
}

} // namespace

void TableModel::setTable(Table table)
{
    m_source = std::move(table);
    refresh();
}

void TableModel::sort(int column, Qt::SortOrder order)
{
    m_sortColumn = column;
    m_sortOrder = order;
    refresh();
}

void TableModel::refresh()
{
    auto next = m_source;
    if (m_sortColumn >= 0 && std::cmp_less(m_sortColumn, next.columns.size())) {
        const bool isNumeric = next.columns[m_sortColumn].isNumeric;
        std::ranges::stable_sort(next.rows, [&](const Row& first, const Row& second) {
            const auto& left = first.cells[m_sortColumn];
            const auto& right = second.cells[m_sortColumn];
            if (isNumeric && (!left.number || !right.number))
                return left.number && !right.number;
            const bool ascends = m_sortOrder == Qt::AscendingOrder;
            const auto& low = ascends ? left : right;
            const auto& high = ascends ? right : left;
            return isNumeric ? *low.number < *high.number
                             : toQt(low.text).compare(toQt(high.text), Qt::CaseInsensitive) < 0;
        });
    }
    if (next == m_shown)
        return;
    // A live run changes only the cells; a reset would lose the scroll position 25 times a second.
    if (next.columns == m_shown.columns && next.rows.size() == m_shown.rows.size()) {
        m_shown = std::move(next);
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        return;
    }
    beginResetModel();
    m_shown = std::move(next);
    endResetModel();
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_shown.rows.size());
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_shown.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const auto& row = m_shown.rows[index.row()];
    const auto& cell = row.cells[index.column()];
    const auto& column = m_shown.columns[index.column()];
    switch (role) {
    case Qt::DisplayRole:
        return toQt(printable(cell.text));
    case Qt::ToolTipRole:
        return plainTooltip(cell.tooltip.empty() ? cell.text : cell.tooltip);
    case Qt::TextAlignmentRole:
        return alignmentOf(column, Qt::AlignVCenter);
    case Qt::ForegroundRole:
        return index.column() == 0 || cell.number || column.isCode ? currentTheme().text : currentTheme().muted;
    case Qt::FontRole: {
        auto font = QApplication::font();
        if (column.isCode) {
            font.setFamilies({QStringLiteral("Liberation Mono"), QStringLiteral("monospace")});
            font.setPixelSize(12);
        }
        font.setItalic(cell.number && cell.origin != Origin::Measured);
        font.setWeight(row.isTotal ? QFont::DemiBold : QFont::Normal);
        return font;
    }
    default:
        return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const auto& column = m_shown.columns[section];
    switch (role) {
    case Qt::DisplayRole: {
        const bool anyUnit =
            std::ranges::any_of(m_shown.columns, [](const Column& other) { return !other.unit.empty(); });
        // Where units make the header two lines high anyway, a title without one may use both.
        auto title = toQt(column.title);
        if (const auto gap = std::max(title.lastIndexOf(u' '), title.lastIndexOf(u'/'));
            anyUnit && column.unit.empty() && column.isNumeric && gap > 0)
            return title.first(gap + 1).trimmed() + u'\n' + title.sliced(gap + 1);
        return anyUnit ? title + u'\n' + toQt(column.unit) : title;
    }
    case Qt::ToolTipRole:
        return plainTooltip(column.tooltip);
    case Qt::TextAlignmentRole:
        return alignmentOf(column, Qt::AlignTop);
    default:
        return {};
    }
}

} // namespace npuscope
