#include "remote/jobs/trace_job.h"

#include "core/readers/tracer_reader.h"
#include "core/text/numbers.h"
#include "remote/jobs/board_claim.h"
#include "remote/jobs/launch_plan.h"
#include "remote/jobs/recorder.h"
#include "remote/jobs/watch_job.h"

namespace npuscope {
namespace {

/// Returns the fields of the agent's `done`.
Json runLaunch(Board& board, const TraceRequest& request, Recorder& recorder, const JobContext& context)
{
    const auto& launch = request.launch;
    recorder.record(Event("board", board.readFacts().members()));
    // Variables may hold secrets, and runs are passed around.
    recorder.record(Event("launch", toJson(launch).set("env", Json::Array{}).members()));
    const auto plan = planLaunch(launch, board, recorder.run().board, context);
    recorder.record(toEvent(plan.source));
    board.agent().call(monitorRequest(recorder.run().board));

    // The tracer's text is some fifteen times the size of its records, so only those are stored.
    TracerReader tracer;
    const auto recordTracer = [&] {
        while (const auto records = tracer.take())
            recorder.record(*records);
    };
    const auto start = std::chrono::steady_clock::now();
    const auto name = recorder.run().name;
    auto done = board.agent().call(plan.request, context.stop, [&](const Event& event) {
        if (event.type == "output")
            request.onOutput(event["stream"].text() == "stderr", event.payload);
        if (event.type == "trace" && launch.kind != Launch::Kind::Application) {
            tracer.feed(event.payload);
            recordTracer();
        } else if (event.type == "trace" || event.type == "output" || isSystemEvent(event)) {
            recorder.record(event);
        }
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        context.onProgress(
            {"Tracing " + name, formatNumber(seconds) + " s",
             launch.seconds > 0 ? std::optional(std::min(1.0, seconds / launch.seconds)) : std::nullopt});
    });
    tracer.finish();
    recordTracer();
    recorder.record(Event("launch_done", done.members()));
    return done;
}

} // namespace

TraceOutcome trace(Board& board, const TraceRequest& request, const JobContext& context)
{
    const auto& launch = request.launch;
    const auto name = launchName(launch);
    claimBoard(board, context);
    if (context.stop.stop_requested()) {
        releaseBoard(board);
        throw Cancelled();
    }
    const RunSettings settings{.seconds = launch.seconds, .untilStopped = launch.seconds == 0};
    Recorder recorder(request.folder,
                      runHeader(name,
                                launch.kind == Launch::Kind::Application ? RunSource::Application : RunSource::Pipeline,
                                board.config().displayName(), {{"settings", toJson(settings)}}),
                      context);
    Json done;
    try {
        done = runLaunch(board, request, recorder, context);
    } catch (const Cancelled&) {
        // The run ends as stopped.
    } catch (const Failure& failure) {
        if (dynamic_cast<const ConnectionLost*>(&failure) || board.agent().isInCall()) {
            recorder.abort(failure);
            throw;
        }
        recorder.record(problemEvent(failure));
    }
    TraceOutcome outcome{recorder.finish(context.stop.stop_requested())};
    if (done.has("exit_status") && !done.has("interrupted") && !outcome.result->finding("cannot-start"))
        outcome.exitStatus = done["exit_status"].smallInteger();
    releaseBoard(board);
    return outcome;
}

} // namespace npuscope
