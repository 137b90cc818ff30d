#pragma once

#include "ui/state/bench.h"

class QWidget;

namespace npuscope {

/// Gets a folder on the board, and the name of the file in it that was picked; that is empty for the folder itself.
using BoardPick = std::function<void(const std::string& folder, const std::string& file)>;

/// Lets the user walk through the current board's folders, from `start` or else the home folder.
void browseBoard(QWidget* parent, Bench& bench, const std::string& start, const BoardPick& use);

} // namespace npuscope
