#pragma once

#include "remote/agent/host_channel.h"
#include "remote/agent/shared_state.h"
#include "remote/agent/vendor_text.h"

#include <functional>

namespace npuscope::agent {

/// What code running in a worker process has to report with.
class Worker {
public:
    Worker(const Descriptor& events, SharedState& state, const VendorText& text)
        : m_events(events)
        , m_state(state)
        , m_text(text)
    {
    }

    SharedState& state() const { return m_state; }
    /// Sends an event about the current model.
    void send(Event event) const;
    /// Sends what the vendor's library has printed since the last call, and returns its size.
    std::size_t sendText(const Json::Object& tags) const;
    void dropText() const { m_text.take({}); }
    /// Has the waiting samples forwarded now. The blank line is no event.
    void wakeSupervisor() const { m_events.writeAll("\n"); }

private:
    const Descriptor& m_events;
    SharedState& m_state;
    const VendorText& m_text;
};

/// Runs `work` in a child process and forwards its events and samples until it ends, hangs or is told to stop.
/// The request's `load_timeout` and `timeout`, in seconds, set the watchdog. Returns the fields of `done`.
Json::Object superviseWorker(HostChannel& host, const Event& request, const std::function<void(const Worker&)>& work,
                             const std::function<void(bool isInferring)>& meanwhile = {});

} // namespace npuscope::agent
