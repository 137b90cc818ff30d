#pragma once

#include "ui/state/library.h"

class QWidget;

namespace npuscope {

/// Whether the user could add anything to the result: its events, or its clock.
bool takesSuppliedFacts(const Result& result);

/// Asks what a log or a summary does not say. It holds for all the shown results from the same kind of source.
void askForSuppliedFacts(QWidget* parent, Library& library, const ResultPtr& result);

} // namespace npuscope
