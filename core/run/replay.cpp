#include "core/run/replay.h"

namespace npuscope {

Replay::Replay(std::string_view runFile)
    : m_run{.isReplay = true}
{
    m_decoder.feed(runFile);
    m_next = m_decoder.next();
}

bool Replay::advanceTo(double milliseconds)
{
    for (; m_next && (*m_next)["at"].number().value_or(0) <= milliseconds; m_next = m_decoder.next())
        fold(m_run, *m_next);
    return m_next.has_value();
}

} // namespace npuscope
