#include "remote/jobs/measure.h"

#include "core/accelerators/tidl/analysis.h"
#include "core/accelerators/tidl/board_facts.h"
#include "core/text/numbers.h"
#include "remote/jobs/board_claim.h"
#include "remote/jobs/measured_model.h"
#include "remote/jobs/own_input.h"
#include "remote/jobs/watch_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>

namespace npuscope {
namespace {

using Subjects = std::vector<Subject*>;

constexpr double defaultInferenceSeconds = 70; // just past the Ethos-U delegate's own limit, whose message says more
constexpr double defaultLoadSeconds = 300;     // some delegates compile the model
constexpr double tidlStopGraceSeconds = 10;

/// A board may add measurements to a run, but may not rewrite what the host recorded.
bool isPassEvent(const Event& event)
{
    static const std::set<std::string> types{"runtime",   "loaded",  "tensors", "samples", "nodes",
                                             "subgraphs", "profile", "text",    "error"};
    return types.contains(event.type);
}

/// Measures models that share their latency passes: one model, or all of an interleaved request.
class Measurement {
public:
    Measurement(Board& board, const MeasureRequest& request, const JobContext& context)
        : m_board(board)
        , m_request(request)
        , m_settings(request.settings)
        , m_context(context)
    {
    }

    Results run(const std::vector<NamedModel>& models)
    {
        try {
            for (const auto& model : models)
                add(model);
            runPlan();
        } catch (const Failure& failure) {
            for (auto& subject : m_subjects)
                subject.recorder.abort(failure);
            throw;
        }
        Results results;
        for (auto& subject : m_subjects) {
            std::ranges::copy(subject.recorder.fullRuns(), std::back_inserter(results));
            results.push_back(subject.recorder.finish(m_context.stop.stop_requested()));
        }
        return results;
    }

private:
    void add(const NamedModel& model)
    {
        if (m_context.stop.stop_requested())
            return;
        const auto target = m_request.target.empty() ? m_board.config().displayName() : m_request.target;
        const auto header = runHeader(model.name, RunSource::Board, target, {{"settings", toJson(m_settings)}});
        auto& subject = m_subjects.emplace_back(Subject{model.name, Recorder(m_request.folder, header, m_context)});
        try {
            prepare(subject, model.source, m_board, m_context);
        } catch (const ConnectionLost&) {
            throw;
        } catch (const Cancelled&) {
            subject.isAbandoned = true;
        } catch (const Failure& failure) {
            subject.recorder.record(problemEvent(failure));
            subject.isAbandoned = true;
        }
    }

    Subjects liveAmong(Subjects subjects) const
    {
        std::erase_if(subjects,
                      [&](const Subject* subject) { return subject->isAbandoned || m_context.stop.stop_requested(); });
        return subjects;
    }

    void runPlan()
    {
        Subjects all;
        for (auto& subject : m_subjects)
            all.push_back(&subject);
        const auto live = liveAmong(all);
        if (live.empty())
            return;
        const auto board = live[0]->recorder.run().board;

        // Those that can share a process take turns in it; each of the others follows alone.
        Subjects shared;
        std::ranges::copy_if(live, std::back_inserter(shared),
                             [](const Subject* subject) { return !subject->needsOwnProcess(); });
        std::vector<Subjects> groups;
        if (!shared.empty())
            groups.push_back(shared);
        for (auto* subject : live) {
            if (subject->needsOwnProcess())
                groups.push_back({subject});
        }
        for (const auto& group : groups) {
            if (m_settings.untilStopped && &group != groups.data())
                group[0]->recorder.record(problemEvent(
                    BadInput("cannot-take-turns",
                             "This model needs a process of its own, so it cannot take turns with others until Stop.",
                             "Measure it alone, or for a set time.")));
            else
                runGroup(group);
        }
        m_board.agent().call(Event("monitor"));
        if (const auto hertz = board.ti ? readC7xClock(m_board.shell(tiStatusScript, 5)) : std::nullopt) {
            for (auto* subject : live)
                subject->recorder.record(Event("final_clock", {{"hz", *hertz}}));
        }
    }

    void runGroup(const Subjects& group)
    {
        if (m_settings.samplesSystem)
            m_board.agent().call(monitorRequest(group[0]->recorder.run().board));
        m_plan = planPasses(m_settings, (*std::ranges::max_element(group, {}, &Subject::accelerator))->accelerator);
        for (auto* subject : group) {
            Json::Array companions;
            for (const auto* other : group) {
                if (other != subject)
                    companions.emplace_back(other->name);
            }
            if (!companions.empty())
                subject->recorder.record(Event("companions", {{"names", std::move(companions)}}));
            if (m_plan.empty())
                subject->recorder.record(problemEvent(
                    BadInput("nothing-to-measure",
                             "The passes that were asked for need an accelerator, and the model runs on the CPU.",
                             "Add the latency or nodes pass.")));
        }
        for (m_step = 0; m_step < m_plan.size(); ++m_step) {
            auto subjects = liveAmong(group);
            if (m_plan[m_step].kind == "latency") {
                // When one model cannot even load, the others have lost their process and get another.
                while (!subjects.empty() && std::erase(subjects, runPass(subjects)) > 0) { }
                continue;
            }
            for (auto* subject : subjects)
                observe(*subject);
        }
    }

    /// A pass that looks inside one model. A trace that fills its buffer is taken again with a larger one.
    void observe(Subject& subject)
    {
        constexpr int attempts = 3;
        // Python gives no times of single nodes.
        if (m_plan[m_step].kind == "nodes" ? subject.runtime["kind"].text() == "python"
                                           : subject.accelerator == Accelerator::None)
            return;
        for (int attempt = 0; attempt < attempts && !m_context.stop.stop_requested(); ++attempt) {
            runPass({&subject});
            const auto& inferences = subject.recorder.run().passes.back().inferences;
            if (std::ranges::none_of(inferences, [](const auto& readings) {
                    return std::ranges::any_of(readings, &NpuReading::traceOverflowed);
                }))
                return;
            subject.traceRecords *= 4;
        }
    }

    Event passRequest(const PlannedPass& pass, const Subjects& subjects) const
    {
        const bool isLatency = pass.kind == "latency";
        Json::Array models;
        for (const auto* subject : subjects)
            models.push_back(requestEntry(*subject, pass, m_board.agent().cacheFolder()));
        const bool usesTidl = subjects[0]->accelerator == Accelerator::Tidl;
        const double timeout = m_settings.timeoutSeconds;
        return Event("pass",
                     {{"kind", pass.kind},

                      {"models", std::move(models)},
                      {"warmup", isLatency ? m_settings.warmup : 0},
                      {"runs", pass.runs},
                      {"seconds", pass.seconds ? Json(*pass.seconds) : Json()},
                      {"rate", isLatency ? m_settings.rate : 0},
                      {"tag_text", pass.kind == "counters" || pass.kind == "layers"},
                      // The newer kernel interface piles traces up for as long as an interpreter lives.
                      {"reload", pass.kind == "layers" && !usesTidl},
                      // A process that is killed keeps its share of the C7x's memory until the board reboots.
                      {"orderly_exit", usesTidl},
                      {"stop_grace", usesTidl ? Json(tidlStopGraceSeconds) : Json()},
                      {"timeout", timeout > 0 ? timeout : defaultInferenceSeconds},
                      {"load_timeout", timeout > 0 ? timeout : defaultLoadSeconds}});
    }

    void reportProgress(const PlannedPass& pass, const Subjects& subjects) const
    {
        const auto& run = subjects[0]->recorder.run();
        const auto done = static_cast<double>(run.passes.back().nanoseconds.size());
        double ofKind = 0;
        for (const auto& earlier : run.passes)
            ofKind += earlier.kind == pass.kind ? static_cast<double>(earlier.nanoseconds.size()) : 0;
        const bool isCounted = pass.kind == "latency" && !m_settings.untilStopped && m_settings.seconds == 0;
        const auto name = subjects.size() == 1 ? subjects[0]->name : formatCounted(subjects.size(), "model");
        Progress progress{name + ": " + pass.kind,
                          fmt::format("pass {} of {}, run {}{}", m_step + 1, m_plan.size(), formatNumber(ofKind),
                                      isCounted ? " of " + formatNumber(m_settings.runs) : "")};
        if (!m_settings.untilStopped)
            progress.fraction = (static_cast<double>(m_step) + done / static_cast<double>(pass.runs))
                / static_cast<double>(m_plan.size());
        m_context.onProgress(progress);
    }

    /// Returns the model that failed while loading, before anything was timed; null if none did.
    Subject* runPass(const Subjects& subjects)
    {
        const auto& pass = m_plan[m_step];
        for (auto* subject : subjects)
            subject->recorder.record(Event("pass", {{"kind", pass.kind}, {"events", Json::arrayOf(pass.events)}}));
        reportProgress(pass, subjects);

        const auto subjectOf = [&](const Json& fields) {
            return subjects[std::clamp<std::int64_t>(fields["model"].integer(), 0, std::ssize(subjects) - 1)];
        };
        const auto done = m_board.agent().call(passRequest(pass, subjects), m_context.stop, [&](const Event& event) {
            if (isPassEvent(event))
                subjectOf(event.fields)->recorder.record(event);
            for (auto* subject : isSystemEvent(event) || event.type == "pace" ? subjects : Subjects{})
                subject->recorder.record(event);
            if (auto* subject = subjectOf(event.fields); event.type == "outputs")
                subject->recorder.record(summariseOutputs(event, subject->outputTensors));
            if (event.type == "samples")
                reportProgress(pass, subjects);
        });

        auto* culprit = subjectOf(done);
        const auto outcome = done["outcome"].text();
        const bool failed = outcome != "ok" && outcome != "stopped";
        for (auto* subject : subjects) {
            subject->recorder.record(
                Event("done", subject == culprit || !failed ? done.members() : Json::Object{{"outcome", "stopped"}}));
            if (failed && subject != culprit && !done["loading"].flag())
                subject->recorder.record(problemEvent(
                    {"companion-failed", culprit->name + " failed and cut short a process that this model shared.",
                     "Measure them apart."}));
        }
        culprit->isAbandoned =
            (failed && (culprit->accelerator == Accelerator::Tidl || isHopeless(culprit->recorder.run())))
            || diagnoseTidl(culprit->recorder.run());
        return failed && done["loading"].flag() ? culprit : nullptr;
    }

    /// After a failure, a model is given up if it has never got through its first inference or has failed twice
    /// running.
    static bool isHopeless(const Run& run)
    {
        const auto& passes = run.passes;
        const bool hasLoaded =
            std::ranges::any_of(passes, [](const Pass& pass) { return pass.loadNanoseconds.has_value(); });
        return !hasLoaded || (passes.size() > 1 && passes[passes.size() - 2].done["outcome"].text() != "ok");
    }

    Board& m_board;
    const MeasureRequest& m_request;
    const RunSettings& m_settings;
    const JobContext& m_context;
    std::list<Subject> m_subjects;

    std::vector<PlannedPass> m_plan;
    std::size_t m_step = 0;
};

} // namespace

Results measure(Board& board, const MeasureRequest& request, const JobContext& context)
{
    // A run that lasts until Stop would never reach a second model, so the models take turns instead.
    const bool together = request.settings.interleaved || request.settings.untilStopped;
    claimBoard(board, context);
    Results results;
    if (together) {
        results = Measurement(board, request, context).run(request.models);
    } else {
        for (const auto& model : request.models)
            std::ranges::move(Measurement(board, request, context).run({model}), std::back_inserter(results));
    }
    releaseBoard(board);
    return results;
}

} // namespace npuscope
