#include "ui/views/results_table.h"

#include "core/figures/captions.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/table_view.h"

#include <QLabel>
#include <QVBoxLayout>

namespace npuscope {

ResultsTable::ResultsTable(const char* name, Library& library)
    : m_library(library)
    , m_table(new TableView(name))
    , m_warning(plainLabel({}, "warning"))
{
    m_warning->setWordWrap(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(m_table);
    layout->addWidget(m_warning);
    connect(m_table, &TableView::keyPicked, &library, &Library::selectRun);
}

void ResultsTable::showResults(const Results& results, ColumnSet columns, int tallest)
{
    const auto selected = m_library.selectedResult();
    m_table->setTable(modelsTable(results, columns));
    m_table->selectKey(selected ? selected->id : "");
    m_table->limitHeight(tallest);
    const auto warning = columns == ColumnSet::Latency || columns == ColumnSet::Model ? "" : counterWarning(results);
    m_warning->setText(toQt(warning));
    m_warning->setVisible(!warning.empty());
}

} // namespace npuscope
