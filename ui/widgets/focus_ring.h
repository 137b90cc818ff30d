#pragma once

namespace npuscope {

/// Once Tab has been used in a window, draws a ring round any focused widget that the style sheet does not mark, such
/// as a table, a list or a chart. Call it once.
void showKeyboardFocus();

} // namespace npuscope
