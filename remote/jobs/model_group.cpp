#include "remote/jobs/model_group.h"

#include "core/text/numbers.h"
#include "remote/jobs/own_input.h"
#include "remote/jobs/watch_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

/// Delegates give up after a minute, and their own message says more than the watchdog's.
constexpr double defaultInferenceSeconds = 70;
/// Some delegates compile the model while they load it.
constexpr double defaultLoadSeconds = 300;

/// A board may add measurements to a run, but may not rewrite what the host recorded.
bool isAboutOneModel(const Event& event)
{
    static const std::set<std::string> types{"runtime", "loaded",    "tensors", "shapes", "samples",
                                             "nodes",   "subgraphs", "profile", "text",   "error"};
    return types.contains(event.type);
}

/// The one that an event's `model` means.
MeasuredModel& modelMeantBy(const Json& fields, const Models& models)
{
    return *models[std::clamp<std::int64_t>(fields["model"].integer(), 0, std::ssize(models) - 1)];
}

void recordAgentEvent(const Event& event, const Models& models)
{
    auto& meant = modelMeantBy(event.fields, models);
    if (isAboutOneModel(event)) {
        meant.recorder.record(event);
    } else if (event.type == "outputs") {
        meant.recorder.record(summariseOutputs(event, meant.outputTensors));
    } else if (isSystemEvent(event) || event.type == "pace") {
        for (auto* model : models)
            model->recorder.record(event);
    }
}

void recordCompanions(const Models& group)
{
    if (group.size() < 2)
        return;
    for (auto* model : group) {
        Json::Array names;
        for (const auto* other : group) {
            if (other != model)
                names.emplace_back(other->name);
        }
        model->recorder.record(Event("companions", {{"names", std::move(names)}}));
    }
}

/// The longest of the models' own plans, which on one board holds every pass of the others, and a folder's inputs.
std::vector<PlannedPass> planObservations(const Models& group, const RunSettings& settings)
{
    std::vector<PlannedPass> longest;
    for (const auto* model : group) {
        if (auto own = model->execution->planObservations(settings); own.size() > longest.size())
            longest = std::move(own);
    }
    if (!group.front()->folderInputPaths.empty())
        longest.push_back({.kind = PassKind::Outputs});
    return longest;
}

class GroupMeasurement {
public:
    GroupMeasurement(const Models& group, Board& board, const RunSettings& settings, const JobContext& context)
        : m_group(group)
        , m_board(board)
        , m_settings(settings)
        , m_context(context)
        , m_plan(planPasses(settings, planObservations(group, settings)))
    {
    }

    void run()
    {
        if (m_plan.empty()) {
            for (auto* model : m_group)
                model->recorder.record(problemEvent(
                    BadInput("nothing-to-measure",
                             "The passes that were asked for need an accelerator, and the model runs on the CPU.",
                             "Add the latency or nodes pass.")));
        }
        for (m_step = 0; m_step < m_plan.size() && !m_context.stop.stop_requested(); ++m_step) {
            auto models = m_group;
            std::erase_if(models, [](const MeasuredModel* model) { return model->isAbandoned; });
            if (pass().kind == PassKind::Latency) {
                timeTogether(std::move(models));
            } else {
                for (auto* model : models)
                    observe(*model);
            }
        }
    }

private:
    const PlannedPass& pass() const { return m_plan[m_step]; }

    /// When one model cannot even load, the others have lost their process and get another.
    void timeTogether(Models models)
    {
        while (!models.empty()) {
            const auto* unloadable = runPass(models);
            if (!unloadable)
                return;
            std::erase(models, unloadable);
        }
    }

    bool takesPart(const MeasuredModel& model) const
    {
        if (pass().kind == PassKind::Outputs)
            return true;
        // Python gives no times of single nodes.
        if (pass().kind == PassKind::Nodes && model.execution->runtime["kind"].text() == "python")
            return false;
        return std::ranges::count(model.execution->planObservations(m_settings), pass().kind, &PlannedPass::kind) > 0;
    }

    void observe(MeasuredModel& model)
    {
        constexpr int mostAttempts = 3;
        if (!takesPart(model))
            return;
        for (int attempt = 0; attempt < mostAttempts && !m_context.stop.stop_requested(); ++attempt) {
            runPass({&model});
            if (!model.execution->wantsPassAgain(model.recorder.run()))
                return;
        }
    }

    Event passRequest(const Models& models) const
    {
        const bool isLatency = pass().kind == PassKind::Latency;
        Json::Array entries;
        for (const auto* model : models)
            entries.push_back(requestEntry(*model, pass(), m_board.agent().cacheFolder()));
        const auto [reloads, graceSeconds, slackSeconds] = models.front()->execution->handlingOf(pass());
        const auto& seconds = pass().seconds;
        const double timeout = m_settings.timeoutSeconds;
        return Event("pass",
                     {{"kind", passName(pass().kind)},
                      {"models", std::move(entries)},
                      {"warmup", isLatency ? m_settings.warmup : 0},
                      {"runs", pass().runs},
                      {"seconds", seconds ? Json(*seconds) : Json()},
                      {"rate", isLatency ? m_settings.rate : 0},
                      {"tag_text", pass().kind == PassKind::Counters || pass().kind == PassKind::Layers},
                      {"reload", reloads},
                      {"orderly_exit", graceSeconds.has_value()},
                      {"stop_grace", graceSeconds ? Json(*graceSeconds) : Json()},
                      {"timeout", timeout > 0 ? timeout + slackSeconds : defaultInferenceSeconds},
                      {"load_timeout", timeout > 0 ? timeout + slackSeconds : defaultLoadSeconds}});
    }

    void reportProgress(const Models& models) const
    {
        const auto& passes = models.front()->recorder.run().passes;
        const auto doneInPass = static_cast<double>(passes.back().nanoseconds.size());
        double doneOfKind = 0;
        for (const auto& earlier : passes) {
            if (earlier.kind == pass().kind)
                doneOfKind += static_cast<double>(earlier.nanoseconds.size());
        }
        const bool hasSetCount =
            pass().kind == PassKind::Latency && !m_settings.untilStopped && m_settings.seconds == 0;
        const auto name = models.size() == 1 ? models.front()->name : formatCounted(models.size(), "model");
        Progress progress{name + ": " + passName(pass().kind)};
        if (doneOfKind > 0)
            progress.detail =
                "run " + formatNumber(doneOfKind) + (hasSetCount ? " of " + formatNumber(m_settings.runs) : "");
        double ofPass = doneInPass / static_cast<double>(std::max<std::int64_t>(pass().runs, 1));
        if (pass().kind == PassKind::Outputs) {
            const auto done = models.front()->recorder.run().recordedOutputs.outputsForFolder.size();
            const auto all = models.front()->folderInputPaths.size();
            progress.detail = fmt::format("input {} of {}", done, all);
            ofPass = static_cast<double>(done) / static_cast<double>(all);
        }
        if (!m_settings.untilStopped)
            progress.fraction = (static_cast<double>(m_step) + ofPass) / static_cast<double>(m_plan.size());
        m_context.onProgress(progress);
    }

    /// Returns the model that failed while loading, before anything was timed; null if none did.
    MeasuredModel* runPass(const Models& models)
    {
        for (auto* model : models)
            model->recorder.record(
                Event("pass", {{"kind", passName(pass().kind)}, {"events", Json::arrayOf(pass().events)}}));
        reportProgress(models);
        const auto done = m_board.agent().call(passRequest(models), m_context.stop, [&](const Event& event) {
            recordAgentEvent(event, models);
            if (event.type == "samples" || event.type == "outputs")
                reportProgress(models);
        });

        auto& last = modelMeantBy(done, models);
        const auto outcome = done["outcome"].text();
        const bool hasFailed = outcome != "ok" && outcome != "stopped";
        const bool wasLoading = done["loading"].flag();
        for (auto* model : models) {
            const bool isBystander = hasFailed && model != &last;
            model->recorder.record(Event("done", isBystander ? Json::Object{{"outcome", "stopped"}} : done.members()));
            if (isBystander && !wasLoading)
                model->recorder.record(problemEvent(
                    {"companion-failed", last.name + " failed and cut short a process that this model shared.",
                     "Measure them apart."}));
        }
        last.isAbandoned = last.execution->isBeyondUse(last.recorder.run(), hasFailed);
        return hasFailed && wasLoading ? &last : nullptr;
    }

    const Models& m_group;
    Board& m_board;
    const RunSettings& m_settings;
    const JobContext& m_context;
    const std::vector<PlannedPass> m_plan;
    std::size_t m_step = 0;
};

} // namespace

void measureGroup(const Models& group, Board& board, const RunSettings& settings, const JobContext& context)
{
    if (settings.samplesSystem)
        board.startMonitor();
    recordCompanions(group);
    GroupMeasurement(group, board, settings, context).run();
}

} // namespace npuscope
