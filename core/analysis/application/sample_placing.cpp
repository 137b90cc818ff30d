#include "core/analysis/application/application.h"

#include <algorithm>

namespace npuscope {
namespace {

/// Finds the stage that a thread was in, for moments that come in order of time.
class StageFinder {
public:
    explicit StageFinder(const ApplicationProfile& profile)
        : m_profile(&profile)
    {
    }

    /// Calls come in order of their start, an enclosing one first.
    void add(const Call& call) { m_calls.push_back(&call); }

    std::uint32_t stageAt(std::int64_t time, std::optional<CallKind> summedKind)
    {
        for (; m_next < m_calls.size() && m_calls[m_next]->start <= time; ++m_next)
            m_open.push_back(m_calls[m_next]);
        while (!m_open.empty() && m_open.back()->end < time)
            m_open.pop_back();
        const auto& stages = m_profile->stages;
        const auto inner = m_open.empty() ? PlacedSample::noStage : m_profile->stageOfCallee[m_open.back()->callee];
        // The hook counts a summed call inside a marked stage, but not inside a model's call.
        if (!summedKind || (!m_open.empty() && stages[inner].kind != CallKind::Stage))
            return static_cast<std::uint32_t>(inner);
        const auto summed = std::ranges::find(stages, *summedKind, &TracedStage::kind);
        return static_cast<std::uint32_t>(summed == stages.end() ? inner : summed - stages.begin());
    }

private:
    const ApplicationProfile* m_profile;
    std::vector<const Call*> m_calls;
    std::size_t m_next = 0;
    std::vector<const Call*> m_open;
};

/// One for each thread that was sampled.
std::vector<StageFinder> stageFinders(const ApplicationProfile& profile, const std::vector<std::uint32_t>& logThreads)
{
    std::vector<StageFinder> finders(logThreads.size(), StageFinder(profile));
    std::vector<StageFinder*> byLogThread(profile.log.threads.size());
    for (std::size_t index = 0; index < logThreads.size(); ++index)
        byLogThread[logThreads[index]] = &finders[index];
    for (const auto& call : profile.log.calls) {
        const auto kind = profile.log.callees[call.callee].kind;
        const bool hasOwnTime = kind != CallKind::Frame && kind != CallKind::Drawing && kind != CallKind::Preprocessing;
        if (hasOwnTime && !isEmptyPull(profile.log.callees[call.callee]) && byLogThread[call.thread])
            byLogThread[call.thread]->add(call);
    }
    return finders;
}

/// For each sampled thread, its place among the log's, which gains those that made no call.
std::vector<std::uint32_t> mergeThreads(CallLog& log, const StackLog& stacks)
{
    std::map<std::string, std::uint32_t> known;
    for (const auto& ids : log.threads)
        known.emplace(ids, known.size());
    std::vector<std::uint32_t> places;
    for (const auto& ids : stacks.threads) {
        const auto [entry, isNew] = known.emplace(ids, known.size());
        if (isNew)
            log.threads.push_back(ids);
        places.push_back(entry->second);
    }
    return places;
}

} // namespace

void placeSamples(ApplicationProfile& profile)
{
    const auto& frames = profile.frames;
    if (frames.empty())
        return;
    const auto logThreads = mergeThreads(profile.log, profile.stacks);
    auto finders = stageFinders(profile, logThreads);
    const auto end = frames.back().end();
    for (const auto& repeat : profile.stacks.repeats) {
        const auto thread = logThreads[repeat.thread];
        const auto step = (repeat.last - repeat.first) / std::max<std::int64_t>(repeat.count - 1, 1);
        for (std::uint32_t index = 0; index < repeat.count; ++index) {
            const auto time = repeat.first + index * step;
            if (time < frames.front().start || time >= end)
                continue;
            const auto stage = finders[repeat.thread].stageAt(time, repeat.summedKind);
            if (thread == profile.frameThread) {
                const auto frame = std::ranges::upper_bound(frames, time, {}, &TracedFrame::start) - frames.begin() - 1;
                profile.samples.push_back({static_cast<std::uint32_t>(frame), repeat.node, stage});
            } else if (stage == PlacedSample::noStage && repeat.node != StackLog::emptyStack) {
                ++profile.otherSamples[thread][repeat.node];
            }
        }
    }
}

} // namespace npuscope
