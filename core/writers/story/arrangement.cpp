#include "core/writers/story/arrangement.h"

#include "core/text/strings.h"
#include "core/writers/story/pages.h"

#include <QRegularExpression>

#include <algorithm>

namespace npuscope::story {
namespace {

const QRegularExpression& numberPattern()
{
    static const QRegularExpression pattern(QStringLiteral(R"((?:\ban? )?(\d+(?:[.,]\d+)*))"));
    return pattern;
}

QString withoutNumbers(const std::string& text)
{
    return QString::fromStdString(text).remove(numberPattern());
}

bool statesQuantity(const std::string& title)
{
    static const QRegularExpression pattern(
        QStringLiteral(R"(\d|\b(hal[fv]\w*|twice|doubl\w+|tripl\w+|thirds?|quarters?|times|\w+fold)"
                       R"(|two|three|four|five|six|seven|eight|nine|ten|\w+teen|(twen|thir|for|fif|six)ty)\b)"),
        QRegularExpression::CaseInsensitiveOption);
    return pattern.match(QString::fromStdString(title)).hasMatch();
}

std::string numbersOn(const Slide& slide)
{
    std::vector<std::string> numbers;
    for (auto matches = numberPattern().globalMatch(QString::fromStdString(textOn(slide))); matches.hasNext();)
        numbers.push_back(matches.next().captured(1).toStdString());
    return joined(numbers, " ");
}

void retitle(DeckPage& page, const EditedTitle& edit)
{
    const bool saysTheSame = withoutNumbers(edit.replaced) == withoutNumbers(page.unedited.replaced);
    if (saysTheSame && (!statesQuantity(edit.text) || edit.numbers == page.unedited.numbers))
        page.slide.figure.title = edit.text;
    else
        page.staleTitle = edit.text;
}

/// The pages that `order` names swap places among themselves.
void reorder(Pages& pages, const std::vector<std::string>& order)
{
    const auto rank = [&](const DeckPage& page) { return std::ranges::find(order, page.id) - order.begin(); };
    std::vector<std::size_t> places;
    Pages named;
    for (std::size_t place = 0; place < pages.size(); ++place) {
        if (rank(pages[place]) < std::ssize(order)) {
            places.push_back(place);
            named.push_back(std::move(pages[place]));
        }
    }
    std::ranges::stable_sort(named, {}, rank);
    for (std::size_t index = 0; index < places.size(); ++index)
        pages[places[index]] = std::move(named[index]);
}

} // namespace

void arrange(Pages& pages, const DeckChoices& choices)
{
    for (auto& page : pages)
        page.unedited = {.replaced = page.slide.figure.title, .numbers = numbersOn(page.slide)};
    // A title for the whole deck speaks of the verdict's numbers.
    const auto cover = std::ranges::find(pages, coverId, &DeckPage::id);
    const auto verdict = std::ranges::find(pages, verdictId, &DeckPage::id);
    if (cover != pages.end() && verdict != pages.end())
        cover->unedited.numbers = verdict->unedited.numbers;

    for (auto& page : pages) {
        page.isDropped = choices.dropped.contains(page.id);
        if (const auto edit = choices.titles.find(page.id); edit != choices.titles.end() && !edit->second.text.empty())
            retitle(page, edit->second);
    }
    reorder(pages, choices.order);
}

} // namespace npuscope::story
