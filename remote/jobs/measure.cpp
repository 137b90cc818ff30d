#include "remote/jobs/measure.h"

#include "remote/jobs/board_claim.h"
#include "remote/jobs/delegate_options.h"
#include "remote/jobs/model_group.h"
#include "remote/jobs/withdrawal.h"

#include <algorithm>
#include <list>

namespace npuscope {
namespace {

/// Those that can share a process take turns in it, and each of the others follows alone.
std::vector<Models> groupByProcess(const Models& models)
{
    std::vector<Models> groups(1);
    for (auto* model : models) {
        if (model->execution->needsOwnProcess())
            groups.push_back({model});
        else
            groups.front().push_back(model);
    }
    std::erase(groups, Models{});
    return groups;
}

/// Measures models whose runs are recorded side by side: one model, or all of an interleaved request.
class Measurement {
public:
    Measurement(Board& board, const MeasureRequest& request, const JobContext& context,
                std::size_t& modelsWithoutDelegate)
        : m_board(board)
        , m_request(request)
        , m_context(context)
        , m_modelsWithoutDelegate(modelsWithoutDelegate)
    {
    }

    Results run(const std::vector<NamedModel>& models)
    {
        try {
            for (const auto& model : models)
                add(model);
            measurePrepared();
        } catch (const Failure& failure) {
            for (auto& model : m_models)
                model.recorder.abort(failure);
            throw;
        }
        Results results;
        for (auto& model : m_models) {
            std::ranges::copy(model.recorder.fullRuns(), std::back_inserter(results));
            results.push_back(model.recorder.finish(m_context.stop.stop_requested()));
        }
        return results;
    }

private:
    void add(const NamedModel& named)
    {
        if (m_context.stop.stop_requested() || named.withdrawal.stop_requested())
            return;
        const auto target = m_request.target.empty() ? m_board.config().displayName() : m_request.target;
        const auto header = runHeader(named.name, RunSource::Board, target, {{"settings", toJson(m_request.settings)}});
        auto& model = m_models.emplace_back(MeasuredModel{named.name, Recorder(m_request.folder, header, m_context)});
        model.recorder.recordAll(named.marks);
        try {
            prepare(model, named.source, m_board, m_context);
            checkOptionsReach(model);
        } catch (const ConnectionLost&) {
            throw;
        } catch (const Cancelled&) {
            model.isAbandoned = true;
        } catch (const Failure& failure) {
            model.recorder.record(problemEvent(failure));
            model.isAbandoned = true;
        }
    }

    void checkOptionsReach(MeasuredModel& model)
    {
        if (m_request.settings.delegateOptions.empty() || model.execution->usesTfLiteDelegate())
            return;
        if (++m_modelsWithoutDelegate == m_request.models.size())
            throw BadInput(noDelegateForOptions("no model runs with one"));
        model.recorder.record(noteEvent(noDelegateForOptions("this model runs without one")));
    }

    void measurePrepared()
    {
        Models prepared;
        for (auto& model : m_models) {
            if (!model.isAbandoned)
                prepared.push_back(&model);
        }
        if (prepared.empty() || m_context.stop.stop_requested())
            return;

        const auto groups = groupByProcess(prepared);
        for (const auto& group : groups) {
            const bool wouldNeverStart = m_request.settings.untilStopped && &group != &groups.front();
            if (wouldNeverStart)
                group.front()->recorder.record(problemEvent(
                    BadInput("cannot-take-turns",
                             "This model needs a process of its own, so it cannot take turns with others until Stop.",
                             "Measure it alone, or for a set time.")));
            else
                measureGroup(group, m_board, m_request.settings, m_context);
        }
        // Without fields, this request ends the sampling.
        m_board.agent().call(Event("monitor"));
        if (const auto hertz = m_board.backend().readClockAgain(m_board)) {
            for (auto* model : prepared)
                model->recorder.record(Event("final_clock", {{"hz", *hertz}}));
        }
    }

    Board& m_board;
    const MeasureRequest& m_request;
    const JobContext& m_context;
    /// Of the whole request.
    std::size_t& m_modelsWithoutDelegate;
    /// A list, because the groups point into it.
    std::list<MeasuredModel> m_models;
};

} // namespace

Results measure(Board& board, const MeasureRequest& request, const JobContext& context)
{
    // A run that lasts until Stop would never reach a second model, so the models take turns instead.
    const bool together = request.settings.interleaved || request.settings.untilStopped;
    checkDelegateOptionsApply(request, board);
    claimBoard(board, context);
    std::size_t modelsWithoutDelegate = 0;
    Results results;
    const auto measurePart = [&](const std::vector<NamedModel>& models) {
        const WithdrawablePart part(context, models);
        std::ranges::move(Measurement(board, request, part.context(), modelsWithoutDelegate).run(models),
                          std::back_inserter(results));
    };
    if (together) {
        measurePart(request.models);
    } else {
        for (const auto& model : request.models)
            measurePart({model});
    }
    releaseBoard(board);
    return results;
}

} // namespace npuscope
