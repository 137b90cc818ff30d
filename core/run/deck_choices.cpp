#include "core/run/deck_choices.h"

namespace npuscope {

DeckChoices deckChoicesFromJson(const Json& json)
{
    const auto dropped = json["dropped"].texts();
    DeckChoices choices{.targets = json["targets"].texts(),
                        .order = json["order"].texts(),
                        .dropped = {dropped.begin(), dropped.end()},
                        .hasAppendix = json["appendix"].flag()};
    for (const auto& title : json["titles"].items())
        choices.titles[title["name"].text()] = {title["text"].text(), title["replaced"].text(),
                                                title["numbers"].text()};
    return choices;
}

Json toJson(const DeckChoices& choices)
{
    Json::Array titles;
    titles.reserve(choices.titles.size());
    for (const auto& [id, title] : choices.titles)
        titles.emplace_back(
            Json::Object{{"name", id}, {"text", title.text}, {"replaced", title.replaced}, {"numbers", title.numbers}});
    return Json::Object{{"targets", Json::Array(choices.targets.begin(), choices.targets.end())},
                        {"order", Json::Array(choices.order.begin(), choices.order.end())},
                        {"dropped", Json::Array(choices.dropped.begin(), choices.dropped.end())},
                        {"titles", std::move(titles)},
                        {"appendix", choices.hasAppendix}};
}

} // namespace npuscope
