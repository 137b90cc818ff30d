#pragma once

#include "core/accelerators/accelerator.h"

namespace npuscope {

FactsToAsk ethosFactsToAsk();

/// A board that is an i.MX 93 or has the Ethos-U's device node counts, whether or not the NPU can be used.
bool hasEthosU(const Json& facts);
/// For such a board.
void describeEthosBoard(const Json& facts, BoardInfo& board);

/// "OD", "ND" and so on; empty if the board does not name a known one.
std::string driveModeOf(const Json& facts);

/// From BSP 6.6.36 the kernel keeps an inference's counts when the next one fails. True if the release is not known.
bool keepsStaleCounts(const BoardInfo& board);
/// In BSP 6.1.22, each model that a process loads overwrites the weights of the one before.
bool sharesWeightsInProcess(const BoardInfo& board);

/// The path of the board's Vela; empty if it has none.
std::string velaOnBoard(const Json& facts);

/// Why the Ethos-U cannot be used with `delegate`, on any board.
std::optional<Problem> findEthosObstacle(const Json& facts, const std::string& delegate);

} // namespace npuscope
