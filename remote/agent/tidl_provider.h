#pragma once

#include "core/events/event.h"
#include "remote/agent/onnx_api.h"

#include <array>

namespace npuscope::agent {

/// "struct" or "key-value", by which of TI's two initialisers the library exports; empty when it has neither.
std::string tidlAbiOf(const OnnxApi& api);

/// Adds TI's provider to `sessionOptions`. `tidl` has `artifacts_folder` and `debug_level`. Throws Failure.
void attachTidl(const OnnxApi& api, void* sessionOptions, const Json& tidl);

/// Reads what TI's runtime records about the latest inference, through whichever function it has for that.
class TidlCounters {
public:
    /// Only once the session exists.
    TidlCounters(const OnnxApi& api, void* session);

    void beforeInference();
    /// A `subgraphs` event, if there is anything to say.
    std::optional<Event> afterInference() const;

private:
    void* m_session;
    const OnnxApi& m_api;
    void* (*m_getBenchmark)(void* session, void* data) = nullptr;
    std::int32_t (*m_getDdrStats)(std::uint64_t* read, std::uint64_t* write) = nullptr;
    std::array<std::uint64_t, 2> m_ddrAtStart{};
};

} // namespace npuscope::agent
