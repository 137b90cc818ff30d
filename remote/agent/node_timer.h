#pragma once

#include "remote/agent/tflite_api.h"

#include <chrono>

namespace npuscope::agent {

/// Times the nodes of the TFLite subgraph that is run through the telemetry profiler, without allocating.
/// Nodes that run inside another (a loop's body, a delegate's kernels) count towards the outer one.
class NodeTimer {
public:
    NodeTimer();
    NodeTimer(const NodeTimer&) = delete;
    NodeTimer& operator=(const NodeTimer&) = delete;

    TelemetryProfiler* profiler() { return &m_profiler; }
    void reset();
    /// `index` and `ns` in order of execution; `names` too on the first call.
    Json::Object times();

private:
    struct Span {
        const char* name;
        std::int64_t index;
        std::chrono::steady_clock::time_point begin;
        std::chrono::steady_clock::time_point end;
    };

    std::uint32_t begin(const char* name, std::int64_t index);
    void end(std::uint32_t handle);

    TelemetryProfiler m_profiler;
    std::vector<Span> m_spans;
    bool m_insideNode = false;
    bool m_namesSent = false;
};

} // namespace npuscope::agent
