#pragma once

#include "core/events/json.h"

#include <map>
#include <set>

namespace npuscope {

/// A title that the user wrote, with what its slide said at the time.
struct EditedTitle {
    std::string text;
    /// The slide's own title.
    std::string replaced;
    /// All the numbers on the slide.
    std::string numbers;

    bool operator==(const EditedTitle&) const = default;
};

/// What the user has chosen for a workspace's deck. Slides go by their ids.
struct DeckChoices {
    /// Empty for the usual ones.
    std::vector<std::string> targets;
    /// A slide that is not named keeps its place.
    std::vector<std::string> order;
    std::set<std::string> dropped;
    std::map<std::string, EditedTitle> titles;
    /// As the dialog opens.
    bool hasAppendix = false;

    bool operator==(const DeckChoices&) const = default;
};

DeckChoices deckChoicesFromJson(const Json& json);
Json toJson(const DeckChoices& choices);

} // namespace npuscope
