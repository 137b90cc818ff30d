#include "ui/state/target_features.h"

#include "core/accelerators/accelerator.h"
#include "ui/state/board_connection.h"

namespace npuscope {

TargetFeatures featuresOf(const BoardInfo& board)
{
    if (board.npu)
        return {board.npu->counters, backendOfFamily(board.family).compiler()};
    if (board.machine.empty())
        return {&selectableCounters(), modelCompiler()};
    return {};
}

TargetFeatures featuresOf(const BoardConnection& connection)
{
    if (connection.config().isEstimate())
        return {.compiler = modelCompiler()};
    if (connection.state() != BoardConnection::State::Connected)
        return featuresOf(BoardInfo{});
    return featuresOf(connection.probe().board);
}

} // namespace npuscope
