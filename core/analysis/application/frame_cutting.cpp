#include "core/analysis/application/application.h"
#include "core/analysis/model/latency.h"
#include "core/text/strings.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

namespace npuscope {
namespace {

double millisecondsOf(std::int64_t nanoseconds)
{
    return static_cast<double>(nanoseconds) / nanosecondsPerMillisecond;
}

std::string stageNameOf(const Callee& callee)
{
    static const std::map<CallKind, std::string> names{{CallKind::Capture, "Capture wait"},
                                                       {CallKind::Preprocessing, "Preprocessing"},
                                                       {CallKind::Drawing, "Drawing"},
                                                       {CallKind::Display, "Display"}};
    if (const auto found = names.find(callee.kind); found != names.end())
        return found->second;
    if (callee.kind == CallKind::Model)
        return std::filesystem::path(callee.name).stem().string();
    return callee.name;
}

std::string describeFrameStart(const Callee& callee, const std::string& wantedStart)
{
    if (callee.kind == CallKind::Capture)
        return "capture";
    if (callee.kind != CallKind::Frame)
        return "call of " + stageNameOf(callee);
    return wantedStart.empty() ? "frame mark" : "call of " + wantedStart;
}

/// Lists the stages in the order of their first calls. Those past a limit, which only generated names reach, share one
/// stage.
void findStages(ApplicationProfile& profile)
{
    constexpr std::size_t mostStages = 64;
    auto& stages = profile.stages;
    std::vector<std::string> names;
    std::map<Callee, std::size_t> known;
    profile.stageOfCallee.assign(profile.log.callees.size(), SIZE_MAX);
    for (const auto& call : profile.log.calls) {
        auto callee = profile.log.callees[call.callee];
        if (profile.stageOfCallee[call.callee] != SIZE_MAX || callee.kind == CallKind::Frame)
            continue;
        if (stages.size() >= mostStages && (callee.kind == CallKind::Model || callee.kind == CallKind::Stage))
            callee = {CallKind::Stage, "Other stages"};
        const bool isModel = callee.kind == CallKind::Model;
        const auto [entry, isNew] =
            known.try_emplace({callee.kind, isModel ? callee.name : stageNameOf(callee)}, stages.size());
        if (isNew)
            stages.push_back(
                {names.emplace_back(uniqueName(stageNameOf(callee), names)), callee.kind, isModel ? callee.name : ""});
        profile.stageOfCallee[call.callee] = entry->second;
    }
}

/// Each callee's total over the calls that start between `from` and `until`, in the order of the first calls.
std::vector<CalleeTotal> totalsOf(const CallLog& log, std::int64_t from = 0, std::int64_t until = INT64_MAX)
{
    std::vector<CalleeTotal> totals;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> places;
    for (const auto& call : log.calls) {
        if (call.start < from || call.start >= until)
            continue;
        const auto [place, isNew] = places.try_emplace({call.callee, call.thread}, totals.size());
        auto& total = isNew ? totals.emplace_back(CalleeTotal{call.callee, call.thread}) : totals[place->second];
        total.calls += call.count;
        total.time += millisecondsOf(call.busy);
    }
    return totals;
}

/// The wait for an appsink's callback ends where the frame starts.
std::int64_t frameStartOf(const Call& call, const Callee& callee)
{
    return callee.kind == CallKind::Capture && callee.name.starts_with("new-sample ") ? call.end : call.start;
}

/// The call that starts a frame; null if there is none that repeats.
const CalleeTotal* chooseFrameStart(const ApplicationProfile& profile, const std::string& wanted)
{
    const auto& callees = profile.log.callees;
    const auto commonest = [&](auto fits) {
        const CalleeTotal* best = nullptr;
        for (const auto& total : profile.totals) {
            // One call more does not outrank an earlier one: the trace ends in the middle of a frame.
            if (total.calls >= 2 && fits(callees[total.callee], total) && (!best || total.calls > best->calls + 1))
                best = &total;
        }
        return best;
    };
    const auto ofKind = [&](CallKind kind) {
        return commonest(
            [&](const Callee& callee, const CalleeTotal&) { return callee.kind == kind && !isEmptyPull(callee); });
    };
    const auto* named = commonest([&](const Callee& callee, const CalleeTotal&) {
        return (callee.kind == CallKind::Model || callee.kind == CallKind::Stage) && !wanted.empty()
            && (stageNameOf(callee) == wanted || ("/" + callee.name).ends_with("/" + wanted) || callee.name == wanted);
    });
    if (const auto* chosen = named ? named : ofKind(CallKind::Frame); chosen || !wanted.empty())
        return chosen;

    // A thread that only captures says nothing about where the time goes.
    const auto runsModels = [&](std::uint32_t thread) {
        return std::ranges::any_of(profile.totals, [&](const CalleeTotal& total) {
            return total.thread == thread && total.calls >= 2 && callees[total.callee].kind == CallKind::Model;
        });
    };
    const auto* capture = ofKind(CallKind::Capture);
    if (!ofKind(CallKind::Model) || (capture && runsModels(capture->thread)))
        return capture;
    // The first model is the likeliest to run once in every frame.
    return &*std::ranges::find_if(profile.totals, [&](const CalleeTotal& total) {
        return total.calls >= 2 && callees[total.callee].kind == CallKind::Model;
    });
}

/// Adds a call's time to its stage and takes it from the enclosing one, in each frame that it touches.
void attribute(std::vector<TracedFrame>& frames, std::int64_t end, const Call& call, std::size_t stage,
               std::optional<std::size_t> outer)
{
    auto frame = std::ranges::upper_bound(frames, call.start, {}, &TracedFrame::start);
    const bool startsInside = frame != frames.begin() && call.start < end;
    frame -= frame == frames.begin() ? 0 : 1;
    if (startsInside && stage != outer)
        frame->stageCalls[stage] += call.count;
    // Summed calls have gaps, but never straddle a frame's start.
    const double density =
        call.end > call.start ? static_cast<double>(call.busy) / static_cast<double>(call.end - call.start) : 0;
    for (; frame != frames.end() && frame->start < call.end; ++frame) {
        const auto overlap =
            std::min(call.end, frame + 1 == frames.end() ? end : frame[1].start) - std::max(call.start, frame->start);
        const double time = density * millisecondsOf(std::max<std::int64_t>(overlap, 0));
        frame->stageTimes[stage] += time;
        if (outer)
            frame->stageTimes[*outer] -= time;
    }
}

void cutFrames(ApplicationProfile& profile, const CalleeTotal& start)
{
    auto& frames = profile.frames;
    const std::vector<double> zeros(profile.stages.size());
    for (const auto& call : profile.log.calls) {
        if (call.callee != start.callee || call.thread != start.thread)
            continue;
        const auto time = frameStartOf(call, profile.log.callees[call.callee]);
        if (!frames.empty() && time < frames.back().start)
            continue;
        if (!frames.empty())
            frames.back().time = millisecondsOf(time - frames.back().start);
        frames.push_back({time, 0, zeros, zeros});
    }
    // The last frame has no end.
    const auto end = frames.back().start;
    frames.pop_back();

    std::vector<const Call*> open;
    for (const auto& call : profile.log.calls) {
        const auto kind = profile.log.callees[call.callee].kind;
        if (call.thread != start.thread || kind == CallKind::Frame || frames.empty())
            continue;
        while (!open.empty() && open.back()->end < call.end)
            open.pop_back();
        attribute(frames, end, call, profile.stageOfCallee[call.callee],
                  open.empty() ? std::nullopt : std::optional(profile.stageOfCallee[open.back()->callee]));
        if (kind == CallKind::Stage || kind == CallKind::Model)
            open.push_back(&call);
    }
}

void groupFrames(ApplicationProfile& profile)
{
    std::map<std::string, std::vector<TracedFrame*>> members;
    for (auto& frame : profile.frames) {
        std::vector<std::string> models;
        for (std::size_t stage = 0; stage < profile.stages.size(); ++stage) {
            if (profile.stages[stage].kind == CallKind::Model && frame.stageCalls[stage] > 0)
                models.push_back(profile.stages[stage].name);
        }
        members[models.empty() ? "no model" : joined(models, " + ")].push_back(&frame);
    }
    std::vector<std::pair<std::string, std::vector<TracedFrame*>>> groups(members.begin(), members.end());
    std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return group.second.size(); });
    for (const auto& [label, frames] : groups) {
        double sum = 0;
        for (auto* frame : frames) {
            frame->group = profile.groups.size();
            sum += frame->time;
        }
        profile.groups.push_back({label, frames.size(), sum / static_cast<double>(frames.size())});
    }
}

} // namespace

bool isEmptyPull(const Callee& callee)
{
    return callee.kind == CallKind::Capture && callee.name.starts_with("no-sample ");
}

double TracedFrame::remainder() const
{
    return time - std::accumulate(stageTimes.begin(), stageTimes.end(), 0.0);
}

std::int64_t TracedFrame::end() const
{
    return start + std::llround(time * nanosecondsPerMillisecond);
}

std::string ApplicationProfile::threadName(std::uint32_t thread) const
{
    const auto& ids = log.threads[thread];
    const auto name = log.threadNames.find(ids);
    const auto parts = split(ids, ' ');
    const bool isOtherProcess = split(log.threads[frameThread], ' ').front() != parts.front();
    return (name == log.threadNames.end() ? "thread " + std::string(parts.back()) : name->second)
        + (isOtherProcess ? " of process " + std::string(parts.front()) : "");
}

std::string ApplicationProfile::remainderName() const
{
    return log.message("python") ? "Python, not attributed" : "Not attributed";
}

ApplicationProfile profileApplication(CallLog log, const std::string& wantedStart)
{
    ApplicationProfile profile{.log = std::move(log)};
    // An enclosing call comes before those inside it.
    std::ranges::sort(profile.log.calls, {}, [](const Call& call) { return std::pair(call.start, -call.end); });
    findStages(profile);
    profile.totals = totalsOf(profile.log);
    if (const auto* start = chooseFrameStart(profile, wantedStart)) {
        const auto& callee = profile.log.callees[start->callee];
        profile.frameThread = start->thread;
        profile.frameStart = describeFrameStart(callee, wantedStart);
        cutFrames(profile, *start);
    }
    if (!profile.frames.empty()) {
        groupFrames(profile);
        profile.totals = totalsOf(profile.log, profile.frames[0].start, profile.frames.back().end());
    }
    std::erase_if(profile.totals,
                  [&](const CalleeTotal& total) { return profile.log.callees[total.callee].kind == CallKind::Frame; });
    std::ranges::stable_sort(profile.totals, std::greater(), &CalleeTotal::time);
    return profile;
}

} // namespace npuscope
