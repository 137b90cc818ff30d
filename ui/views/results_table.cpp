#include "ui/views/results_table.h"

#include "core/figures/captions.h"
#include "core/figures/model_overview.h"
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
    layout->setAlignment(Qt::AlignTop);
    layout->addWidget(m_table);
    layout->addWidget(m_warning);
    connect(m_table, &TableView::keyPicked, &library, &Library::selectRun);
}

void ResultsTable::showResults(const Results& results, ColumnSet columns, int tallest)
{
    auto table = overviewTable(results, columns, {m_library.selectedResult(), m_library.workspace().currentBoard});
    const auto selection = m_library.selectedModels();
    std::vector<std::string> keys;
    for (const auto& result : results) {
        if (std::ranges::count(selection, result->name) > 0)
            keys.push_back(result->id);
    }
    m_table->setTable(withSamplesMarked(std::move(table), results, m_library.samples()));
    m_table->selectKeys(keys);
    m_table->limitHeight(tallest);
    const auto warning = columns == ColumnSet::Latency || columns == ColumnSet::Model ? "" : counterWarning(results);
    m_warning->setText(toQt(warning));
    m_warning->setVisible(!warning.empty());
}

} // namespace npuscope
