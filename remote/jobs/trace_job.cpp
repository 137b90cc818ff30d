#include "remote/jobs/trace_job.h"

#include "core/readers/gst_latency_reader.h"
#include "core/run/finding_ids.h"
#include "core/run/passwords.h"
#include "core/text/numbers.h"
#include "remote/jobs/board_claim.h"
#include "remote/jobs/launch_plan.h"
#include "remote/jobs/recorder.h"
#include "remote/jobs/source_lines.h"
#include "remote/jobs/watch_job.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

/// Records what comes from a launch, without its passwords: runs are passed around.
class MaskedRecorder {
public:
    MaskedRecorder(Recorder& recorder, PasswordMask passwords)
        : m_recorder(recorder)
        , m_passwords(std::move(passwords))
    {
    }

    const Run& run() const { return m_recorder.run(); }

    void recordLaunch(const Launch& launch)
    {
        m_recorder.record(Event("launch", toJson(m_passwords.maskLaunch(launch)).members()));
    }

    void record(Event event)
    {
        if (event.type == "output") {
            const auto stream = event["stream"].text();
            recordOutput(stream, m_lines[stream].add(event.payload));
            return;
        }
        event.fields = m_passwords.maskTexts(event.fields);
        if (event.type == "trace")
            event.payload = m_passwords.mask(event.payload);
        m_recorder.record(std::move(event));
    }

    void recordShownLines(AgentClient& agent)
    {
        if (const auto source = fetchShownLines(run(), agent, m_passwords); !source.empty())
            m_recorder.record(sourceEvent(source));
    }

    void recordUnfinishedLines()
    {
        for (auto& [stream, lines] : m_lines)
            recordOutput(stream, lines.takeRest());
    }

private:
    void recordOutput(const std::string& stream, const std::string& bytes)
    {
        if (!bytes.empty())
            m_recorder.record(Event("output", {{"stream", stream}}, m_passwords.maskOutput(bytes)));
    }

    Recorder& m_recorder;
    PasswordMask m_passwords;
    std::map<std::string, WholeLines> m_lines;
};

bool isRecordedFromLaunch(const Event& event)
{
    constexpr std::array types{"trace", "output", "stack_names", "stacks", "usage"};
    return std::ranges::count(types, event.type) > 0 || isSystemEvent(event);
}

/// Returns the fields of the agent's `done`.
Json runLaunch(Board& board, const TraceRequest& request, MaskedRecorder& recorder, const JobContext& context)
{
    const auto& launch = request.launch;
    recorder.record(Event("board", board.readFacts().members()));
    recorder.recordLaunch(launch);
    const auto plan = planLaunch(launch, board, context);
    recorder.record(toEvent(plan.source));
    board.startMonitor();

    // The tracer's text is some fifteen times the size of its records, so only those are stored.
    TracerReader tracer;
    const auto recordTracer = [&] {
        while (const auto records = tracer.take())
            recorder.record(*records);
        if (auto lines = tracer.takeOutput(); !lines.empty())
            recorder.record(Event("output", {{"stream", "gstreamer"}}, std::move(lines)));
    };
    const auto start = std::chrono::steady_clock::now();
    const auto name = recorder.run().name;
    const auto onEvent = [&](const Event& event) {
        if (event.type == "output")
            request.onOutput(event["stream"].text() == "stderr", event.payload);
        if (event.type == "trace" && launch.kind != Launch::Kind::Application) {
            tracer.feed(event.payload);
            recordTracer();
        } else if (isRecordedFromLaunch(event)) {
            recorder.record(event);
        }
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        context.onProgress(
            {"Tracing " + name, formatNumber(seconds) + " s",
             launch.seconds > 0 ? std::optional(std::min(1.0, seconds / launch.seconds)) : std::nullopt});
    };
    Json done;
    try {
        done = board.agent().call(plan.request, context.stop, onEvent);
    } catch (...) {
        recorder.recordUnfinishedLines();
        throw;
    }
    recorder.recordUnfinishedLines();
    tracer.finish();
    recordTracer();
    recorder.record(Event("launch_done", done.members()));
    recorder.recordShownLines(board.agent());
    return done;
}

} // namespace

TraceOutcome trace(Board& board, const TraceRequest& request, const JobContext& context)
{
    const auto& launch = request.launch;
    PasswordMask passwords;
    passwords.learn(launch);
    for (const auto& entry : board.config().environment)
        passwords.learn(entry);
    const auto name = passwords.mask(launchName(launch));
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
    MaskedRecorder masked(recorder, passwords);
    Json done;
    try {
        done = runLaunch(board, request, masked, context);
    } catch (const Cancelled&) {
        // The run ends as stopped.
    } catch (const Failure& failure) {
        if (dynamic_cast<const ConnectionLost*>(&failure) || board.agent().isInCall()) {
            const auto& [code, cause, remedy] = failure.problem();
            recorder.abort(Failure(code, passwords.mask(cause), remedy));
            throw;
        }
        masked.record(problemEvent(failure));
    }
    TraceOutcome outcome{recorder.finish(context.stop.stop_requested())};
    if (done.has("exit_status") && !done.has("interrupted") && !outcome.result->finding(finding::cannotStart))
        outcome.exitStatus = done["exit_status"].smallInteger();
    releaseBoard(board);
    return outcome;
}

} // namespace npuscope
