#pragma once

#include "ui/state/board_connection.h"

class QWidget;

namespace npuscope {

/// Asks about host keys, for passwords and for consent in dialogs over `window`.
UserPrompts dialogPrompts(QWidget* window);

} // namespace npuscope
