#pragma once

#include "ui/widgets/table_model.h"

#include <QTableView>

namespace npuscope {

/// A Table with rows that can be picked, sorted and copied.
class TableView : public QTableView {
    Q_OBJECT

public:
    explicit TableView(const char* name, bool isSortable = true);

    void setTable(Table table);
    const Table& table() const { return m_model->table(); }
    /// Emits nothing. An unknown key clears the selection.
    void selectKey(const std::string& key);
    /// Likewise for several rows, until the user picks one.
    void selectKeys(std::vector<std::string> keys);
    /// Makes the table as tall as its rows, but no taller than this.
    void limitHeight(int tallest);

signals:
    void keyPicked(const std::string& key);

protected:
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns(bool mayShrink);
    void restoreSelection();

    TableModel* m_model;
    std::vector<int> m_naturalWidths;
    /// The first is the current row.
    std::vector<std::string> m_selectedKeys;
    int m_tallest = 0;
    bool m_isUpdating = false;
};

} // namespace npuscope
