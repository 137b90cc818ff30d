#pragma once

#include "ui/state/library.h"

class QWidget;

namespace npuscope {

/// A finding's card, and below it a link that unfolds a line for each other model that it holds for.
QWidget* withRepeats(QWidget* card, const std::vector<Advice>& repeats, Library& library);

} // namespace npuscope
