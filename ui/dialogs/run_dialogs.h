#pragma once

#include "ui/state/library.h"

class QWidget;

namespace npuscope {

void askForNewName(QWidget* parent, Library& library, const std::string& name);
/// Asks only if the model has runs, which go with it.
void askToRemoveModel(QWidget* parent, Library& library, const std::string& name);
void askToDeleteRun(QWidget* parent, Library& library, const std::string& runId);

} // namespace npuscope
