#pragma once

#include "ui/state/bench.h"

class QWidget;

namespace npuscope {

/// Asks for an application or a pipeline, saves it as a launch profile, and traces it on the current board.
/// It starts from the profile of that name, or from the one last used.
void askWhatToTrace(QWidget* parent, Library& library, Bench& bench, const std::optional<std::string>& profile = {});

} // namespace npuscope
