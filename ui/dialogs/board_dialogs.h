#pragma once

#include "ui/state/bench.h"

class QWidget;

namespace npuscope {

/// Adds a board, or edits `existing`.
void editBoard(QWidget* parent, Bench& bench, const std::optional<BoardConfig>& existing);

/// What the current board is, and what stands in the way.
void showBoardDetails(QWidget* parent, Bench& bench);

/// Runs the self-test on the current board, and shows its checks when it has ended.
void startSelfTest(QWidget* parent, Bench& bench);

/// Lists the models found on the current board, for the user to tick.
void pickBoardModels(QWidget* parent, Library& library, Bench& bench);

} // namespace npuscope
