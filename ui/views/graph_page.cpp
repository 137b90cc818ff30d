#include "ui/views/graph_page.h"

#include "ui/views/part_search.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/graph_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>

#include <set>

namespace npuscope {
namespace {

/// Those that can apply, with their labels.
std::vector<std::pair<GraphColour, const char*>> coloursFor(const Result& result, bool hasBaseline)
{
    std::vector<std::pair<GraphColour, const char*>> colours;
    if (!result.layers.empty())
        colours.emplace_back(GraphColour::Time, "By time");
    colours.emplace_back(GraphColour::Placement, "By placement");
    if (std::ranges::any_of(result.layers, [](const Layer& layer) { return layer.limit != Limit::Unknown; }))
        colours.emplace_back(GraphColour::Limit, "By limit");
    if (hasBaseline)
        colours.emplace_back(GraphColour::Change, "By change");
    return colours;
}

std::vector<int> layersOfNodes(const Result& result, const std::vector<int>& nodes)
{
    const auto graph = graphOf(result);
    std::set<int> layers;
    for (const int node : nodes) {
        const auto parts = partsOfNode(graph, node);
        layers.insert(parts.layers.begin(), parts.layers.end());
    }
    return {layers.begin(), layers.end()};
}

} // namespace

GraphPage::GraphPage(Library& library)
    : m_library(library)
    , m_colour(comboBox("Graph colour", {}))
    , m_heaviest(styledButton("Next heaviest", "flat", "Key H; Shift+H goes back"))
    , m_fold(styledButton("Fold repeats", "segment", "Keys 1 and 2"))
    , m_table(styledButton("Table", "segment", "Show the layers below the graph"))
    , m_graph(new GraphView)
    , m_search(new PartSearch(this, m_graph))
    , m_toolbar(makeToolbar())
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(toolCard(m_toolbar, {m_graph}));

    auto& parts = library.parts();
    connect(m_colour, &QComboBox::activated, this, &GraphPage::redraw);
    connect(m_heaviest, &QPushButton::clicked, this, [this] { m_graph->selectNextHeaviest(); });
    connect(m_fold, &QPushButton::clicked, m_graph, &GraphView::setFolded);
    connect(m_table, &QPushButton::toggled, this, &GraphPage::tableToggled);
    connect(m_search, &PartSearch::changed, this, [this] {
        m_graph->search(m_search->text(), m_search->isRegularExpression());
        showState();
    });
    connect(m_search, &PartSearch::stepped, m_graph, &GraphView::selectNextMatch);
    connect(m_graph, &GraphView::searchDismissed, m_search, &PartSearch::clear);
    connect(m_graph, &GraphView::laidOut, this, &GraphPage::showState);
    connect(m_graph, &GraphView::nodePicked, this, [this, &parts](int node) { parts.selectNode(m_result, node); });
    connect(m_graph, &GraphView::blockPicked, this, [this, &parts](const std::vector<int>& nodes) {
        parts.selectLayers(m_result, layersOfNodes(*m_result, nodes));
    });
    connect(&parts, &PartSelection::changed, this, [this, &parts] {
        if (isVisible())
            m_graph->showNodes(parts.in(m_result).nodes);
    });
}

QWidget* GraphPage::makeToolbar()
{
    m_colour->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_fold->setCheckable(true);
    m_table->setCheckable(true);
    auto* toolbar = new QWidget;
    toolbar->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    auto* layout = new QHBoxLayout(toolbar);
    layout->setContentsMargins({});
    for (auto* tool : std::initializer_list<QWidget*>{m_colour, m_heaviest, m_fold, m_table})
        layout->addWidget(tool);
    layout->addWidget(m_search, 1);
    return toolbar;
}

bool GraphPage::wantsTable() const
{
    return m_table->isChecked();
}

ResultPtr GraphPage::baselineOf(const ResultPtr& result) const
{
    if (!result || result->layers.empty())
        return nullptr;
    auto pinned = m_library.resultWithId(m_library.workspace().baselineRun);
    if (pinned && pinned->id != result->id && pinned->sourceModel)
        return pinned;
    return result->variant ? m_library.resultWithId(result->variant->originalRun) : nullptr;
}

void GraphPage::showResult(const ResultPtr& result)
{
    const auto baseline = baselineOf(result);
    if (!result || result != m_result || baseline != m_baseline) {
        const bool wasChosen = m_colour->currentIndex() > 0;
        const auto chosen = m_colour->currentText();
        const bool isOtherVariant = result && result->variant && (!m_result || m_result->id != result->id);
        m_result = result;
        m_baseline = baseline;
        m_colour->clear();
        for (const auto& [colour, label] : coloursFor(result ? *result : Result{}, baseline != nullptr))
            m_colour->addItem(toQt(label), static_cast<int>(colour));
        if (isOtherVariant)
            m_colour->setCurrentIndex(std::max(0, m_colour->findData(static_cast<int>(GraphColour::Change))));
        else if (wasChosen)
            m_colour->setCurrentText(chosen);
        redraw();
    }
    m_graph->showNodes(m_library.parts().in(result).nodes);
}

void GraphPage::redraw()
{
    m_graph->setGraph(m_result, {static_cast<GraphColour>(m_colour->currentData().toInt()), m_baseline});
    showState();
}

void GraphPage::showState()
{
    const bool hasTimes = m_result && !m_result->layers.empty();
    m_toolbar->setVisible(!m_graph->figure().isEmpty());
    m_heaviest->setVisible(hasTimes);
    m_table->setVisible(hasTimes);
    m_fold->setVisible(m_graph->canFold());
    m_fold->setChecked(m_graph->hasFoldedBlocks());
    if (const auto matches = m_graph->matches(); matches.isValid)
        m_search->showMatches(matches.count, hasTimes ? std::optional(matches.share) : std::nullopt);
    else
        m_search->showBadExpression();
}

} // namespace npuscope
