#include "remote/jobs/board_claim.h"

#include "core/accelerators/tidl/board_facts.h"
#include "core/readers/board_facts.h"

namespace npuscope {

void claimBoard(Board& board, const JobContext& context)
{
    auto& agent = board.agent();
    while (agent.call(Event("lock", {{"board_wide", !board.config().isLocal()}}))["busy"].flag()
           && !context.stop.stop_requested()) {
        context.onProgress({"Waiting: someone else is measuring on " + board.config().displayName()});
        agent.idle(std::chrono::milliseconds(100));
    }
    if (context.stop.stop_requested() || !board.mayBeTi())
        return;
    if (const auto ti = readBoardFacts(board.readFacts()).ti; ti && ti->demoIsRunning && context.mayStopDemo()) {
        context.onProgress({"Stopping the demo on " + board.config().displayName()});
        agent.call(Event("on_unlock", {{"script", startDemoScript}}));
        board.shell(stopDemoScript, 100);
    }
}

void releaseBoard(Board& board)
{
    board.agent().call(Event("unlock"));
}

} // namespace npuscope
