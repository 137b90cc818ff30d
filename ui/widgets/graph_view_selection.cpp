// The graph view's selection and search.

#include "ui/widgets/graph_view.h"

#include <algorithm>
#include <cmath>

namespace npuscope {

GraphMatches GraphView::search(const QString& text, bool isRegularExpression)
{
    m_pattern = QRegularExpression(isRegularExpression ? text : QRegularExpression::escape(text),
                                   QRegularExpression::CaseInsensitiveOption);
    findMatches();
    return matches();
}

void GraphView::findMatches()
{
    m_found.clear();
    if (m_chart && m_pattern.isValid() && !m_pattern.pattern().isEmpty()) {
        const auto isIn = [&](const std::string& text) { return m_pattern.match(toQt(text)).hasMatch(); };
        for (int index = 0; index < std::ssize(m_chart->items); ++index) {
            if (const auto& item = m_chart->items[index]; isIn(item.label) || isIn(item.type) || isIn(item.tensor))
                m_found.push_back(index);
        }
    }
    markMatchingCards();
}

void GraphView::markMatchingCards()
{
    m_cardMatches.clear();
    if (m_layout && m_pattern.isValid() && !m_pattern.pattern().isEmpty()) {
        m_cardMatches.resize(m_layout->graph.cards.size());
        for (const int item : m_found)
            m_cardMatches[m_layout->graph.cardOf[item]] = true;
    }
    m_picture.forget();
    update();
}

GraphMatches GraphView::matches() const
{
    GraphMatches matches{m_pattern.isValid(), m_found.size()};
    for (const int index : m_found) {
        const auto& item = m_chart->items[index];
        if (m_chart->whole > 0)
            matches.share += (m_chart->isDifference ? item.before : item.size).value_or(0) / m_chart->whole;
    }
    return matches;
}

void GraphView::showNodes(const std::vector<int>& nodes)
{
    auto marked = nodes;
    std::erase_if(marked, [&](int node) { return node < 0 || (m_chart && node >= std::ssize(m_chart->items)); });
    // A removed operator was reported as no node, and that must not come back to clear it.
    const bool hasRemoved = m_chart && !m_marked.empty() && m_marked.front() >= static_cast<int>(m_chart->nodeCount);
    // Nor must a picked block's nodes come back to open it.
    const auto isInPickedBlock = [&](int node) {
        return m_blockItem >= 0 && m_layout && m_layout->graph.cardOf[node] == m_layout->graph.cardOf[m_blockItem];
    };
    if (marked == m_marked || (marked.empty() && hasRemoved)
        || (marked.size() > 1 && std::ranges::all_of(marked, isInPickedBlock)))
        return;
    m_marked = std::move(marked);
    m_blockItem = -1;
    m_shouldReveal = true;
    if (openBlocksOf(m_marked))
        requestLayout();
    else if (!m_isLayingOut)
        revealSelection();
    update();
}

void GraphView::pickItem(int item)
{
    showNodes({item});
    m_keepsPlace = true;
    emit nodePicked(item < static_cast<int>(m_chart->nodeCount) ? item : -1);
}

void GraphView::pickCard(int card)
{
    const auto* picked = card < 0 ? nullptr : &m_layout->graph.cards[card];
    if (picked && picked->kind == GraphCard::Kind::Operator) {
        pickItem(picked->members.front());
        return;
    }
    m_marked.clear();
    m_blockItem = picked && picked->kind == GraphCard::Kind::Block ? picked->members.front() : -1;
    update();
    emit nodePicked(-1);
    if (picked && m_blockItem >= 0)
        emit blockPicked(picked->members);
}

void GraphView::pickNext(const std::vector<int>& items, int direction)
{
    if (items.empty())
        return;
    const auto current = m_marked.size() == 1 ? std::ranges::find(items, m_marked.front()) : items.end();
    if (current == items.end())
        pickItem(direction > 0 ? items.front() : items.back());
    else
        pickItem(items[(current - items.begin() + direction + std::ssize(items)) % std::ssize(items)]);
}

void GraphView::selectNextMatch(int direction)
{
    pickNext(m_found, direction);
}

void GraphView::selectNextHeaviest(int direction)
{
    std::vector<int> items;
    for (int item = 0; m_chart && item < std::ssize(m_chart->items); ++item) {
        if (m_chart->weightOf(item) > 0)
            items.push_back(item);
    }
    std::ranges::stable_sort(items, std::greater(), [&](int item) { return m_chart->weightOf(item); });
    pickNext(items, direction);
}

std::vector<int> GraphView::selectedCards() const
{
    if (!m_layout)
        return {};
    auto cards = m_blockItem >= 0 ? std::vector{m_blockItem} : m_marked;
    for (auto& card : cards)
        card = m_layout->graph.cardOf[card];
    std::ranges::sort(cards);
    cards.erase(std::unique(cards.begin(), cards.end()), cards.end());
    return cards;
}

QRectF GraphView::boundsOf(const std::vector<int>& cards) const
{
    QRectF bounds;
    for (const int card : cards)
        bounds |= toQt(m_layout->scene.cards[card].rect);
    return bounds;
}

QRectF GraphView::rectOfNode(int node) const
{
    if (!m_layout)
        return {};
    return m_camera.toViewport(boundsOf({m_layout->graph.cardOf.at(node)})).translated(m_room.topLeft());
}

/// Shows all of the selection where that stays readable, and otherwise its heaviest card.
void GraphView::revealSelection()
{
    constexpr double leastScale = 0.56;
    const auto cards = selectedCards();
    m_shouldReveal = m_shouldReveal && !m_layout;
    if (cards.empty())
        return;
    auto bounds = boundsOf(cards);
    if (m_camera.scale() >= leastScale && m_camera.visible().adjusted(-1, -1, 1, 1).contains(bounds))
        return;
    if (bounds.width() * leastScale > m_room.width() || bounds.height() * leastScale > m_room.height())
        bounds = boundsOf({std::ranges::max(cards, {}, [&](int card) { return m_layout->graph.cards[card].weight; })});
    m_camera.show(bounds, leastScale, std::max(m_camera.scale(), readableGraphScale));
    update();
}

/// Up and down follow the tensors. Left and right go to the nearest card on that side.
void GraphView::moveSelection(int across, int down)
{
    const auto selected = selectedCards();
    if (selected.empty()) {
        selectNextHeaviest();
        return;
    }
    const int from = selected.front();
    const auto& graph = m_layout->graph;
    const auto offsetOf = [&](int card) { return boundsOf({card}).center() - boundsOf({from}).center(); };
    std::vector<int> candidates;
    for (const auto& link : graph.links) {
        if (down != 0 && (down > 0 ? link.from : link.to) == from)
            candidates.push_back(down > 0 ? link.to : link.from);
    }
    for (int card = 0; across != 0 && card < std::ssize(graph.cards); ++card) {
        if (offsetOf(card).x() * across > boundsOf({from}).width() / 2)
            candidates.push_back(card);
    }
    std::erase_if(candidates, [&](int card) { return graph.cards[card].isTerminal(); });
    if (candidates.empty())
        return;
    pickCard(std::ranges::min(candidates, {}, [&](int card) {
        return down != 0 ? static_cast<double>(std::abs(card - from)) : offsetOf(card).manhattanLength();
    }));
    revealSelection();
}

} // namespace npuscope
