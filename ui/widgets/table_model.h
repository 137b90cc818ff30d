#pragma once

#include "core/figures/table.h"

#include <QAbstractTableModel>

namespace npuscope {

/// Shows a Table, and keeps it sorted across updates. Unavailable values sort last either way.
class TableModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTable(Table table);
    /// In the order shown.
    const Table& table() const { return m_shown; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// A negative column restores the table's own order.
    void sort(int column, Qt::SortOrder order) override;

private:
    void refresh();

    Table m_source;
    Table m_shown;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace npuscope
