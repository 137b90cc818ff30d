#pragma once

#include "core/run/run.h"
#include <deque>

namespace npuscope {

/// A saved run's events, handed out at the pace at which they were recorded.
class Replay {
public:
    /// Throws BadInput.
    explicit Replay(std::string_view runFile);

    /// Folds in all that had arrived by then. False once nothing is left.
    bool advanceTo(double milliseconds);
    const Run& run() const { return m_run; }

private:
    std::deque<Event> m_events;
    Run m_run;
};

} // namespace npuscope
