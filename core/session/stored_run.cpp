#include "core/session/stored_run.h"

#include "core/session/fold.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <set>

namespace npuscope {
namespace {

bool belongsToPass(const Event& event)
{
    static const std::set<std::string> types{"samples", "nodes", "text",  "subgraphs", "profile",
                                             "loaded",  "pace",  "error", "done"};
    return types.contains(event.type);
}

/// Were a `pass` event lost, its samples and counts would be taken for those of the pass before.
bool mayHideStartOfPass(const Gap& gap, const Run& run)
{
    constexpr std::size_t shortestPassEvent = 30;
    if (run.passes.empty() || !run.passes.back().done.isNull())
        return true;
    const bool isLastPass = run.settings.untilStopped && run.passes.back().kind == PassKind::Latency;
    return gap.controlBytes >= shortestPassEvent && !isLastPass && run.source == RunSource::Board;
}

bool isPastLimit(const Problem& problem)
{
    return problem.code == finding::tooManySamples || problem.code == finding::tooLarge;
}

struct Damage {
    std::size_t places = 0;
    std::size_t eventsBeforeFirst = 0;
    std::string firstCause;
    /// Whole events that were left out because their pass is unknown.
    std::size_t orphans = 0;

    void add(std::size_t eventsBefore, const std::string& cause = {})
    {
        if (++places > 1)
            return;
        eventsBeforeFirst = eventsBefore;
        firstCause = cause;
    }

    Failure describe() const
    {
        auto cause = places == 1 ? fmt::format("The run file is damaged after event {}.", eventsBeforeFirst)
                                 : fmt::format("The run file is damaged in {} places, first after event {}.",
                                               formatNumber(static_cast<double>(places)), eventsBeforeFirst);
        if (!firstCause.empty())
            cause += " " + firstCause;
        if (orphans == 0)
            return {"damaged-run", cause, "The whole events before and after the damage are shown."};
        return {"damaged-run", cause,
                fmt::format("The events before and after the damage are shown, but for {} whose pass is unknown.",
                            formatNumber(static_cast<double>(orphans)))};
    }
};

} // namespace

Run foldStored(ByteSource source, const std::function<void(Event&&)>& onEvent)
{
    Run run;
    std::size_t count = 0;
    const auto keep = [&](Event&& event) {
        fold(run, event);
        ++count;
        onEvent(std::move(event));
    };

    EventScanner scanner(std::move(source));
    auto header = scanner.next();
    if (!header || scanner.gap().bytes > 0)
        throw BadInput("damaged-run", "The run file's first line is cut off or damaged.", "Measure the model again.");
    keep(std::move(*header));

    Damage damage;
    bool isPassUnknown = false;
    std::optional<Problem> limit;
    while (auto event = scanner.next()) {
        if (scanner.gap().bytes > 0) {
            damage.add(count);
            isPassUnknown = isPassUnknown || mayHideStartOfPass(scanner.gap(), run);
        }
        if (event->type == "pass")
            isPassUnknown = false;
        if (isPassUnknown && belongsToPass(*event)) {
            ++damage.orphans;
            continue;
        }
        try {
            keep(std::move(*event));
        } catch (const BadInput& failure) {
            if (isPastLimit(failure.problem()))
                limit = failure.problem();
            else
                damage.add(count, failure.problem().cause);
        }
    }
    if (scanner.gap().bytes > 0)
        damage.add(count);
    if (damage.places > 0)
        keep(problemEvent(damage.describe()));
    if (limit && std::ranges::count(run.problems, limit->code, &Problem::code) == 0)
        keep(problemEvent({limit->code, limit->cause, "What came before the limit is shown."}));
    return run;
}

} // namespace npuscope
