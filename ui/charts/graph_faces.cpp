#include "ui/charts/graph_faces.h"

#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "core/writers/office/lettering.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

using PaintRole = ScenePaint::Role;

constexpr double cardPadding = 8;
constexpr double cardRadius = 5;
constexpr double cardTitleSize = 12;
constexpr double cardRowHeight = 16;
constexpr double wordGap = 8;
/// How far the sheets behind a block show below it.
constexpr double sheetsHeight = 6;

/// The window's typeface is wider than the slides'.
double typefaceFactor(GraphMedium medium)
{
    return medium == GraphMedium::Slide ? 1.02 : 1.09;
}

std::string shortened(const std::string& words, double width, GraphMedium medium, bool isBold = false,
                      double size = sceneTextSize)
{
    if (sceneTextWidth(words, medium, isBold, size) <= width + 0.01)
        return office::legible(words);
    return office::fitted(words, {size * typefaceFactor(medium), isBold}, width - 2);
}

/// What does not fit is left out at the end.
std::vector<std::string> wrappedNote(const std::string& note, double width, GraphMedium medium)
{
    const std::size_t mostLines = medium == GraphMedium::Slide ? 3 : 4;
    std::vector<std::string> lines;
    for (const auto word : words(note)) {
        const auto longer = joined({lines.empty() ? "" : lines.back(), std::string(word)}, " ");
        if (!lines.empty() && sceneTextWidth(lines.size() < mostLines ? longer : longer + "…", medium) <= width) {
            lines.back() = longer;
        } else if (lines.size() < mostLines) {
            lines.emplace_back(word);
        } else {
            lines.back() += "…";
            break;
        }
    }
    return lines;
}

double headHeightOf(const GraphCard& card)
{
    return card.amount.empty() ? 23 : 36;
}

/// "#3 ADD", or "240 readers".
std::string stubWords(const FoldedGraph& graph, const std::vector<int>& others, std::string_view noun)
{
    if (others.size() > 1)
        return formatCounted(others.size(), noun);
    const auto& other = graph.cards[others.front()];
    return joined({other.title, other.tag}, " ");
}

void measureCard(CardFace& face, const GraphCard& card, GraphMedium medium)
{
    const bool isSlide = medium == GraphMedium::Slide;
    const auto width = [&](const std::string& words, bool isBold = false) {
        return sceneTextWidth(words, medium, isBold);
    };
    const double tag = std::min(width(card.tag), isSlide ? 72.0 : 110.0);
    double inner =
        std::max({isSlide ? 96.0 : 116.0, sceneTextWidth(card.title, medium, true, cardTitleSize) + wordGap + tag,
                  width(card.amount) + wordGap + width(card.share, true), width(face.stubIn), width(face.stubOut),
                  2 * width(face.shape) - cardPadding});
    for (const auto& row : card.rows)
        inner = std::max(inner, width(row.text) + wordGap + width(row.amount));
    inner = std::max(inner, std::min(width(card.note + "…"), isSlide ? 148.0 : 164.0));
    inner = std::ceil(std::min(inner, 230.0));
    face.width = inner + 2 * cardPadding;
    face.noteLines = wrappedNote(card.note, inner, medium);
    const auto lines = face.noteLines.size() + (face.stubIn.empty() ? 0 : 1) + (face.stubOut.empty() ? 0 : 1);
    const double body =
        cardRowHeight * static_cast<double>(card.rows.size()) + sceneLineHeight * static_cast<double>(lines);
    face.height =
        headHeightOf(card) + (body > 0 ? body + 6 : 0) + (card.kind == GraphCard::Kind::Block ? sheetsHeight : 0);
}

/// Writes `right` at the right end of its line, and `left` in what remains of it.
void addPair(SceneBox& box, SceneText left, SceneText right, GraphMedium medium)
{
    if (!right.words.empty()) {
        const double needed = sceneTextWidth(left.words, medium, left.isBold, left.size) + wordGap;
        const double width = std::min(sceneTextWidth(right.words, medium, right.isBold),
                                      std::max(left.rect.width - needed, left.rect.width / 3));
        right.rect = {left.rect.right() - width, left.rect.y, width, left.rect.height};
        right.words = shortened(right.words, width, medium, right.isBold);
        right.isAtRight = true;
        left.rect.width -= width + wordGap / 2;
        box.texts.push_back(std::move(right));
    }
    left.words = shortened(left.words, left.rect.width, medium, left.isBold, left.size);
    if (!left.words.empty())
        box.texts.push_back(std::move(left));
}

/// Returns the ink that reads on the head.
ScenePaint addCardShapes(SceneBox& box, const GraphCard& card)
{
    const ScenePaint paper{PaintRole::Background};
    const ScenePaint edge{PaintRole::Muted, Meaning::Whole, 0.45};
    auto body = box.rect;
    if (card.kind == GraphCard::Kind::Block) {
        body.height -= sheetsHeight;
        for (const double drop : {sheetsHeight, sheetsHeight / 2})
            box.shapes.push_back(
                {{body.x + 1.5 * drop, body.bottom() + drop - 12, body.width - 3 * drop, 12}, cardRadius, paper, edge});
    }
    const SceneRect head{body.x, body.y, body.width, headHeightOf(card)};
    if (card.isTerminal()) {
        box.shapes.push_back({body, head.height / 2, paper, {PaintRole::Muted}});
        return {PaintRole::Text};
    }
    if (body.height > head.height)
        box.shapes.push_back({body, cardRadius, paper, edge});
    const ScenePaint colour{PaintRole::Colour, card.meaning};
    if (card.meaning == Meaning::Removed) {
        box.shapes.push_back({head, cardRadius, {PaintRole::Colour, card.meaning, 0.3}, colour, true});
        return {PaintRole::Text};
    }
    box.shapes.push_back({head, cardRadius, colour, card.meaning == Meaning::Cool ? edge : colour});
    return {PaintRole::Ink, card.meaning};
}

} // namespace

double sceneTextWidth(const std::string& words, GraphMedium medium, bool isBold, double size)
{
    return words.empty() ? 0 : office::widthOf(words, {size * typefaceFactor(medium), isBold}) + 2;
}

std::vector<CardFace> measureCards(const FoldedGraph& graph, const RankedGraph& ranked, GraphMedium medium)
{
    std::vector<CardFace> faces(graph.cards.size());
    std::vector<bool> hasSeveralShapes(faces.size());
    for (const auto& route : ranked.routes) {
        auto& shape = faces[route.vertices.front()].shape;
        if (!shape.empty() && !route.shape.empty() && shape != route.shape)
            hasSeveralShapes[route.vertices.front()] = true;
        if (shape.empty())
            shape = route.shape;
    }
    std::vector<std::vector<int>> sources(faces.size());
    std::vector<std::vector<int>> readers(faces.size());
    for (const auto& stub : ranked.stubs) {
        sources[stub.to].push_back(stub.from);
        readers[stub.from].push_back(stub.to);
    }
    for (std::size_t index = 0; index < faces.size(); ++index) {
        auto& face = faces[index];
        if (hasSeveralShapes[index])
            face.shape.clear();
        if (!sources[index].empty())
            face.stubIn = "← " + stubWords(graph, sources[index], "source");
        if (!readers[index].empty())
            face.stubOut = "→ " + stubWords(graph, readers[index], "reader");
        measureCard(face, graph.cards[index], medium);
    }
    return faces;
}

SceneBox drawCard(const GraphCard& card, const CardFace& face, const SceneRect& rect, GraphMedium medium)
{
    SceneBox box{.rect = rect};
    const auto ink = addCardShapes(box, card);
    const ScenePaint muted{PaintRole::Muted};
    double top = rect.y + 4;
    const auto nextLine = [&](double height) {
        top += height;
        return SceneRect{rect.x + cardPadding, top - height, rect.width - 2 * cardPadding, height};
    };
    addPair(box, {nextLine(15), card.title, ink, cardTitleSize, true}, {{}, card.tag, card.isTerminal() ? muted : ink},
            medium);
    addPair(box, {nextLine(sceneLineHeight), card.amount, ink}, {{}, card.share, ink, sceneTextSize, true}, medium);

    top = rect.y + headHeightOf(card) + 3;
    for (const auto& row : card.rows) {
        const auto line = nextLine(cardRowHeight);
        if (const double length = row.bar * (line.width + 8); length >= 3)
            box.shapes.push_back({{line.x - 4, line.y + 1, length, line.height - 2},
                                  3,
                                  {PaintRole::Colour, row.meaning, row.meaning == Meaning::Cool ? 1 : 0.34}});
        addPair(box, {line, row.text, {PaintRole::Text}},
                {{}, row.amount, card.kind == GraphCard::Kind::Block ? ScenePaint{PaintRole::Text} : muted}, medium);
    }
    for (const auto& line : face.noteLines)
        addPair(box, {nextLine(sceneLineHeight), line, {PaintRole::Warning}}, {}, medium);
    for (const auto& stub : {face.stubIn, face.stubOut}) {
        if (!stub.empty())
            addPair(box, {nextLine(sceneLineHeight), stub, muted}, {}, medium);
    }
    return box;
}

} // namespace npuscope
