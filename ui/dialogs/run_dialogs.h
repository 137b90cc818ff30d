#pragma once

#include "ui/state/library.h"

class QWidget;

namespace npuscope {

void askForNewName(QWidget* parent, Library& library, const std::string& name);
/// Asks only if the models have runs, which go with them.
void askToRemoveModels(QWidget* parent, Library& library, const std::vector<std::string>& names);
void askToDeleteRun(QWidget* parent, Library& library, const std::string& runId);

} // namespace npuscope
