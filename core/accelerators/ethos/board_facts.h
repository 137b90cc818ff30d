#pragma once

#include "core/accelerators/accelerator.h"

namespace npuscope {

FactsToAsk ethosFactsToAsk();

/// A board that is an i.MX 93 or has the Ethos-U's device node counts, whether or not the NPU can be used.
bool hasEthosU(const Json& facts);
/// For such a board.
void describeEthosBoard(const Json& facts, BoardInfo& board);

/// The path of the board's Vela; empty if it has none.
std::string velaOnBoard(const Json& facts);

/// Why the Ethos-U cannot be used with `delegate`, on any board.
std::optional<Problem> findEthosObstacle(const Json& facts, const std::string& delegate);

} // namespace npuscope
