#include "remote/agent/node_timer.h"

namespace npuscope::agent {
namespace {

constexpr std::size_t mostNodes = 65536;
constexpr std::uint32_t outerHandle = 1;
constexpr std::uint32_t innerHandle = 2;

} // namespace

NodeTimer::NodeTimer()
    : m_profiler{
        .data = this,
        .reportEvent = [](TelemetryProfiler*, const char*, std::uint64_t) {},
        .reportOpEvent = [](TelemetryProfiler*, const char*, std::int64_t, std::int64_t, std::uint64_t) {},
        .reportSettings = [](TelemetryProfiler*, const char*, const void*) {},
        .beginOp = [](TelemetryProfiler* self, const char* name, std::int64_t op,
                      std::int64_t) { return static_cast<NodeTimer*>(self->data)->begin(name, op); },
        .endOp = [](TelemetryProfiler* self,
                    std::uint32_t handle) { static_cast<NodeTimer*>(self->data)->end(handle); },
        .reportOp = [](TelemetryProfiler*, const char*, std::uint64_t, std::int64_t, std::int64_t) {},
    }
{
    m_spans.reserve(mostNodes);
}

void NodeTimer::reset()
{
    m_spans.clear();
    m_insideNode = false;
}

std::uint32_t NodeTimer::begin(const char* name, std::int64_t index)
{
    if (m_insideNode || m_spans.size() == mostNodes)
        return innerHandle;
    m_insideNode = true;
    const auto now = std::chrono::steady_clock::now();
    m_spans.push_back({name, index, now, now});
    return outerHandle;
}

void NodeTimer::end(std::uint32_t handle)
{
    if (handle != outerHandle || !m_insideNode)
        return;
    m_spans.back().end = std::chrono::steady_clock::now();
    m_insideNode = false;
}

Json::Object NodeTimer::times()
{
    Json::Array indexes;
    Json::Array nanoseconds;
    Json::Array names;
    for (const auto& span : m_spans) {
        indexes.emplace_back(span.index);
        nanoseconds.emplace_back(std::chrono::nanoseconds(span.end - span.begin).count());
        if (!m_namesSent)
            names.emplace_back(span.name ? span.name : "");
    }
    Json::Object fields{{"index", std::move(indexes)}, {"ns", std::move(nanoseconds)}};
    if (!std::exchange(m_namesSent, true))
        fields.emplace_back("names", std::move(names));
    return fields;
}

} // namespace npuscope::agent
