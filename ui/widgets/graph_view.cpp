// The graph view's figure, folds and layout.

#include "ui/widgets/graph_view.h"

#include "ui/charts/figure_painter.h"

#include <algorithm>

namespace npuscope {
namespace {

/// A smaller model is shown without folds at first.
constexpr std::size_t leastStepsToFold = 40;
/// The figure of a larger model is made on the other thread.
constexpr std::size_t mostNodesAtOnce = 400;

bool holdsStep(const GraphBlock& block, std::size_t step)
{
    return block.first <= step && step < block.end;
}

} // namespace

GraphView::GraphView(const char* name)
    : FigureView(name)
{
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    m_worker.setMaxThreadCount(1);
    m_resizeTimer.setSingleShot(true);
    m_resizeTimer.setInterval(80);
    connect(&m_resizeTimer, &QTimer::timeout, this, &GraphView::requestLayout);
}

GraphView::~GraphView()
{
    m_stop.request_stop();
    m_worker.waitForDone();
}

void GraphView::startWork(std::function<std::function<void()>(const std::stop_token&)> work)
{
    std::exchange(m_stop, {}).request_stop();
    m_isLayingOut = true;
    m_worker.start([this, work = std::move(work), stop = m_stop.get_token()] {
        if (stop.stop_requested())
            return;
        const auto deliver = [finish = work(stop), stop] {
            if (!stop.stop_requested())
                finish();
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
}

void GraphView::setGraph(const ResultPtr& result, const GraphOptions& options)
{
    const std::string id = result ? result->id + "/" + result->name : "";
    const bool isSameRun = std::exchange(m_runId, id) == id;
    if (!isSameRun) {
        m_marked.clear();
        m_blockItem = -1;
    }
    const auto isLarge = [](const ResultPtr& run) {
        return run && run->sourceModel && run->sourceModel->nodes.size() > mostNodesAtOnce;
    };
    if (!isLarge(result) && (options.colour != GraphColour::Change || !isLarge(options.baseline))) {
        takeFigure(graphFigure(result, options), isSameRun);
        return;
    }
    if (!isSameRun)
        takeFigure({.title = "Graph", .chart = NoChart{"Drawing the graph…"}}, false);
    m_awaitsFigure = true;
    startWork([this, result, options](const std::stop_token&) -> std::function<void()> {
        return [this, figure = graphFigure(result, options)] { takeFigure(figure, true); };
    });
}

void GraphView::setFigure(Figure figure)
{
    m_runId.clear();
    m_marked.clear();
    m_blockItem = -1;
    takeFigure(std::move(figure), false);
}

void GraphView::takeFigure(Figure figure, bool keepsView)
{
    const auto* given = std::get_if<std::shared_ptr<const GraphChart>>(&figure.chart);
    const auto previous = std::exchange(m_chart, given ? *given : nullptr);
    FigureView::setFigure(std::move(figure));
    m_stop.request_stop();
    m_isLayingOut = m_awaitsFigure = false;
    if (!keepsView || !previous || !m_chart || previous->steps != m_chart->steps || previous->blocks != m_chart->blocks
        || previous->inputs.size() != m_chart->inputs.size() || previous->outputs.size() != m_chart->outputs.size()
        || previous->groups.size() != m_chart->groups.size()) {
        m_layout.reset();
        m_hovered = m_blockItem = -1;
        m_keepsPlace = false;
        m_folded.clear();
        if (m_chart && m_chart->steps.size() >= leastStepsToFold)
            m_folded = m_chart->blocks;
        if (m_chart)
            std::erase_if(m_marked, [&](int item) { return item >= static_cast<int>(m_chart->nodeCount); });
        m_shouldReveal = !m_marked.empty();
        openBlocksOf(m_marked);
    }
    findMatches();
    requestLayout();
}

void GraphView::updateRoom()
{
    QImage measuring(1, 1, QImage::Format_RGB32);
    QPainter painter(&measuring);
    const auto style = chartStyle();
    Canvas canvas{painter, style};
    // The map's strip is always set aside, so that the map never hides a card.
    const auto room = paintCaptions(canvas, rect(), figure()).toRect();
    const int strip = std::clamp(room.height() / 14, 22, 56);
    m_room = {room.left(), room.top(), std::max(1, room.width()), std::max(1, room.height() - strip - 4)};
    m_mapStrip = {room.left(), m_room.bottom() + 5, m_room.width(), strip};
    if (m_layout)
        m_camera.setSizes({m_layout->scene.width, m_layout->scene.height}, m_room.size());
}

void GraphView::resizeEvent(QResizeEvent*)
{
    updateRoom();
    if (!m_chart || m_awaitsFigure)
        return;
    m_isLayingOut = true;
    m_resizeTimer.start();
}

void GraphView::requestLayout()
{
    m_resizeTimer.stop();
    if (!m_chart || m_awaitsFigure)
        return;
    updateRoom();
    const auto size = m_room.size().expandedTo({300, 200});
    startWork([this, chart = m_chart, folded = m_folded, size](const std::stop_token& stop) -> std::function<void()> {
        auto layout =
            std::make_shared<const GraphLayout>(layOutGraph(*chart, folded, size.width(), size.height(), stop));
        return [this, layout] { takeLayout(layout); };
    });
}

void GraphView::takeLayout(std::shared_ptr<const GraphLayout> layout)
{
    // The selection, or else the item nearest to the middle, stays where it is on the screen.
    int anchor = m_marked.empty() ? m_blockItem : m_marked.front();
    QPointF place;
    if (m_layout) {
        const auto middle = QRectF(m_room).center();
        const auto distance = [&](int item) { return (rectOfNode(item).center() - middle).manhattanLength(); };
        if (anchor < 0 || !rectOfNode(anchor).intersects(m_room))
            anchor = std::ranges::min_element(m_chart->steps, {}, [&](const auto& step) {
                         return distance(step.front());
                     })->front();
        place = rectOfNode(anchor).topLeft() - m_room.topLeft();
    }
    const bool keepsPlace = m_layout && m_keepsPlace;
    const double scale = m_camera.showsAll() ? std::min(m_camera.scale(), readableGraphScale) : m_camera.scale();
    m_layout = std::move(layout);
    m_isLayingOut = m_resizeTimer.isActive();
    m_hovered = -1;
    m_camera.setSizes({m_layout->scene.width, m_layout->scene.height}, m_room.size());
    m_camera.forgetJumps();
    if (keepsPlace)
        m_camera.place(boundsOf({m_layout->graph.cardOf[anchor]}).topLeft(), place, scale);
    else
        showHeavyPart();
    if (m_shouldReveal || !keepsPlace)
        revealSelection();
    markMatchingCards();
    emit laidOut();
}

/// All of the graph if it can be read, and otherwise the screenful that holds the most time.
void GraphView::showHeavyPart()
{
    const auto& cards = m_layout->scene.cards;
    const auto weightOf = [&](const SceneBox& box) { return m_layout->graph.cards[box.index].weight; };
    const auto heaviest = toQt(std::ranges::max_element(cards, {}, weightOf)->rect);
    const double scale = std::max(m_camera.wholeScale(), readableGraphScale);
    const QSizeF screenful = QSizeF(m_room.size()) / scale;
    constexpr int shifts = 8;
    double most = -1;
    QPointF best;
    for (int shift = shifts; shift >= 0; --shift) {
        const double spare = std::max(0.0, screenful.width() - heaviest.width() - 40);
        m_camera.centreOn(heaviest.center() + QPointF(spare * (0.5 - static_cast<double>(shift) / shifts), 0), scale);
        const auto visible = m_camera.visible();
        double weight = 0;
        for (const auto& card : cards)
            weight += visible.contains(toQt(card.rect)) ? weightOf(card) : 0;
        if (weight > most) {
            most = weight;
            best = visible.center();
        }
    }
    m_camera.centreOn(best, scale);
}

bool GraphView::canFold() const
{
    return m_chart && !m_chart->blocks.empty() && m_chart->steps.size() <= mostUnfoldedSteps;
}

void GraphView::setFolded(bool isFolded)
{
    if (!m_chart || (!isFolded && !canFold()))
        return;
    m_folded = isFolded ? m_chart->blocks : std::vector<GraphBlock>{};
    m_blockItem = -1;
    requestLayout();
}

/// It stops opening where the layout would grow too large.
bool GraphView::openBlocksOf(const std::vector<int>& items)
{
    if (!m_chart)
        return false;
    auto shown = m_chart->steps.size();
    for (const auto& block : m_folded)
        shown -= block.end - block.first - 1;
    bool hasOpened = false;
    for (const int item : items) {
        const auto block = std::ranges::upper_bound(m_folded, m_chart->stepOf[item], {}, &GraphBlock::end);
        if (block == m_folded.end() || !holdsStep(*block, m_chart->stepOf[item])
            || (hasOpened && shown > mostUnfoldedSteps))
            continue;
        shown += block->end - block->first - 1;
        m_folded.erase(block);
        hasOpened = true;
    }
    return hasOpened;
}

void GraphView::toggleFold()
{
    const int item = m_marked.empty() ? m_blockItem : m_marked.front();
    if (item < 0 || !m_chart)
        return;
    const auto block = std::ranges::upper_bound(m_chart->blocks, m_chart->stepOf[item], {}, &GraphBlock::end);
    if (block == m_chart->blocks.end() || !holdsStep(*block, m_chart->stepOf[item]))
        return;
    if (!openBlocksOf({item}))
        m_folded.insert(std::ranges::upper_bound(m_folded, block->first, {}, &GraphBlock::first), *block);
    m_keepsPlace = m_shouldReveal = true;
    requestLayout();
}

} // namespace npuscope
