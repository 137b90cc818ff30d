#pragma once

#include "ui/state/library.h"

class QWidget;

namespace npuscope {

void editRunOptions(QWidget* parent, Library& library);

} // namespace npuscope
