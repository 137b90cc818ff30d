#pragma once

#include "ui/state/library.h"
#include "ui/state/target_features.h"

class QWidget;

namespace npuscope {

/// A setting that the target has no use for is not shown, and keeps its value.
void editRunOptions(QWidget* parent, Library& library, const TargetFeatures& target);

} // namespace npuscope
