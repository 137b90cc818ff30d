#pragma once

#include "core/figures/tables.h"
#include "ui/state/library.h"

#include <QWidget>

class QLabel;

namespace npuscope {

class TableView;

/// The per-model table, with the warning that its counts may need. It is as tall as its rows, up to a limit.
class ResultsTable : public QWidget {
public:
    ResultsTable(const char* name, Library& library);

    void showResults(const Results& results, ColumnSet columns, int tallest);

private:
    Library& m_library;
    TableView* m_table;
    QLabel* m_warning;
};

} // namespace npuscope
