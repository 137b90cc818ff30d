#include "core/session/replay.h"

#include "core/session/fold.h"
#include "core/session/stored_run.h"

#include <algorithm>

namespace npuscope {

Replay::Replay(std::string_view runFile)
    : m_run{.isReplay = true}
{
    bool hasEnded = false;
    foldStored(sourceOf(runFile), [&](Event&& event) {
        // What the user added afterwards, such as a new name, holds from the start.
        const bool isAddition = hasEnded;
        hasEnded |= event.type == "end";
        m_events.insert(isAddition
                            ? std::ranges::find_if(m_events, [](const Event& other) { return other.fields.has("at"); })
                            : m_events.end(),
                        std::move(event));
    });
}

bool Replay::advanceTo(double milliseconds)
{
    for (; !m_events.empty() && m_events.front()["at"].number().value_or(0) <= milliseconds; m_events.pop_front())
        fold(m_run, m_events.front());
    return !m_events.empty();
}

} // namespace npuscope
