#include "remote/jobs/board_claim.h"

#include "remote/jobs/backends/backend.h"

namespace npuscope {

void claimBoard(Board& board, const JobContext& context)
{
    auto& agent = board.agent();
    while (agent.call(Event("lock", {{"board_wide", !board.config().isLocal()}}))["busy"].flag()
           && !context.stop.stop_requested()) {
        context.onProgress({"Waiting: someone else is measuring on " + board.config().displayName()});
        agent.idle(std::chrono::milliseconds(100));
    }
    if (!context.stop.stop_requested())
        board.backend().clearBoard(board, context);
}

void releaseBoard(Board& board)
{
    board.agent().call(Event("unlock"));
}

} // namespace npuscope
