#pragma once

#include "ui/state/library.h"

class QWidget;

namespace npuscope {

/// Asks for a finished run's change and accuracy, and adds them to its file.
void askForExperiment(QWidget* parent, Library& library, const ResultPtr& result);

} // namespace npuscope
