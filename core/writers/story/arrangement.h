#pragma once

#include "core/writers/deck.h"

namespace npuscope::story {

/// Orders, marks and retitles the pages as the user chose. An edited title holds while the slide's own title says the
/// same but for its numbers, and, if it states a quantity itself, while no number on the slide has changed.
void arrange(std::vector<DeckPage>& pages, const DeckChoices& choices);

} // namespace npuscope::story
