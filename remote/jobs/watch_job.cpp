#include "remote/jobs/watch_job.h"

#include "remote/jobs/recorder.h"

namespace npuscope {

ResultPtr watchSystem(Board& board, double seconds, const Path& folder, const JobContext& context)
{
    const auto target = board.config().displayName();
    const RunSettings settings{.seconds = seconds, .untilStopped = seconds == 0};
    Recorder recorder(folder, runHeader("System load", RunSource::System, target, {{"settings", toJson(settings)}}),
                      context);
    try {
        recorder.record(Event("board", board.readFacts().members()));
        context.onProgress({"Watching " + target});
        board.startMonitor();
        board.agent().call(Event("watch", {{"seconds", seconds > 0 ? Json(seconds) : Json()}}), context.stop,
                           [&](const Event& event) {
                               if (isSystemEvent(event))
                                   recorder.record(event);
                           });
        board.agent().call(Event("monitor"));
    } catch (const Failure& failure) {
        recorder.abort(failure);
        throw;
    }
    return recorder.finish(context.stop.stop_requested());
}

bool isSystemEvent(const Event& event)
{
    return event.type == "system" || event.type == "system_files";
}

} // namespace npuscope
