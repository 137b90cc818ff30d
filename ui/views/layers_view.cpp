#include "ui/views/layers_view.h"

#include "core/figures/operator_figures.h"
#include "core/figures/tables.h"
#include "core/text/strings.h"
#include "ui/views/flame_page.h"
#include "ui/views/graph_page.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/segmented_control.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>
#include <QSplitter>
#include <QStackedWidget>

namespace npuscope {
namespace {

/// The chart's footer names an origin that all rows share.
Table withoutCommonOrigin(Table table)
{
    const auto differs = [&](const Row& row) { return row.cells.back().text != table.rows[0].cells.back().text; };
    return std::ranges::any_of(table.rows, differs) ? table : withoutColumns(std::move(table), {"Origin"});
}

} // namespace

LayersView::LayersView(Library& library, Bench& bench)
    : View(ViewKind::Layers, library)
    , m_flame(new FlamePage(library, bench))
    , m_graph(new GraphPage(library))
    , m_types(new FigureView("Operator types"))
    , m_charts(new QStackedWidget)
    , m_table(new TableView("Layers table"))
    , m_listed(new SegmentedControl({{"All layers", "Heaviest first"},
                                     {"Top 15"},
                                     {"Top 5"},
                                     {"Totals by type"},
                                     {"Subgraphs", "Copy and processing times of each subgraph"}}))
    , m_tableCard(toolCard(m_listed, {m_table}))
{
    m_charts->addWidget(m_flame);
    m_charts->addWidget(m_graph);
    m_charts->addWidget(card(m_types));
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setObjectName(QStringLiteral("Chart and table"));
    splitter->setHandleWidth(8);
    splitter->addWidget(m_charts);
    splitter->addWidget(m_tableCard);
    splitter->setSizes({580, 420});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);

    connect(m_listed, &SegmentedControl::chosen, this, &LayersView::fillTable);
    connect(m_graph, &GraphPage::tableToggled, this, &LayersView::fillTable);
    connect(m_table, &TableView::keyPicked, this, &LayersView::pickRow);
    connect(m_types, &FigureView::keyPicked, this, [this, &library](const std::string& type) {
        library.parts().selectLayers(m_result, layersOfType(*m_result, type));
    });
    connect(&library.parts(), &PartSelection::changed, this, &LayersView::followSelection);
}

void LayersView::refresh()
{
    const auto page = library().workspace().currentView;
    const auto result = library().selectedResult();
    const bool isOtherResult = std::exchange(m_result, result) != result;
    const auto previousPage = std::exchange(m_page, page);
    // The graph also depends on the baseline.
    if (page == ViewKind::Graph) {
        m_charts->setCurrentWidget(m_graph);
        m_graph->showResult(result);
    }
    if (result && !isOtherResult && page == previousPage)
        return;
    if (page != previousPage && (page == ViewKind::Operators || previousPage == ViewKind::Operators))
        m_listed->setCurrent(static_cast<int>(page == ViewKind::Operators ? Listing::Types : Listing::Layers));

    if (page == ViewKind::Operators) {
        m_types->setFigure(drawChart(ChartKind::Operators, {.selected = result}));
        m_charts->setCurrentWidget(m_types->parentWidget());
    } else if (page != ViewKind::Graph) {
        m_flame->showResult(result);
        m_charts->setCurrentWidget(m_flame);
    }
    fillTable();
}

LayersView::Listing LayersView::listing() const
{
    return static_cast<Listing>(m_listed->current());
}

void LayersView::fillTable()
{
    constexpr std::array<std::size_t, 3> tops{SIZE_MAX, 15, 5};
    const bool hasLayers = m_result && !m_result->layers.empty();
    m_tableCard->setVisible(hasLayers && (m_page != ViewKind::Graph || m_graph->wantsTable()));
    const auto subgraphs = hasLayers ? subgraphsTable(*m_result) : Table{};
    m_listed->setOffered(static_cast<int>(Listing::Subgraphs), !subgraphs.rows.empty());
    if (!hasLayers || listing() == Listing::Subgraphs)
        m_table->setTable(subgraphs);
    else if (listing() == Listing::Types)
        m_table->setTable(operatorsTable(*m_result));
    else
        m_table->setTable(withoutCommonOrigin(briefLayersTable(*m_result, tops.at(m_listed->current()))));
    followSelection();
}

void LayersView::followSelection()
{
    std::vector<std::string> keys;
    std::set<int> rows;
    // An operation has no row of its own; its layer's stands for it.
    for (const int index : library().parts().in(m_result).layers) {
        const auto& layer = m_result->layers[index];
        rows.insert(layer.level == Layer::Level::Operation ? layer.parent : index);
    }
    if (listing() != Listing::Types) {
        for (const int row : rows)
            keys.push_back(std::to_string(row));
    } else if (!rows.empty()) {
        for (const auto& type : operatorTypesOf(*m_result)) {
            if (std::ranges::any_of(type.layers, [&](int index) { return rows.contains(index); }))
                keys.push_back(type.type);
        }
    }
    m_table->selectKeys(std::move(keys));
}

void LayersView::pickRow(const std::string& key)
{
    if (listing() == Listing::Types)
        library().parts().selectLayers(m_result, layersOfType(*m_result, key));
    else
        library().parts().selectLayers(m_result, {static_cast<int>(parseCount(key).value_or(0))});
}

} // namespace npuscope
