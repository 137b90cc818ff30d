#include "core/run/usage_log.h"

#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {

void UsageLog::read(const Event& event)
{
    constexpr std::uint64_t mostCores = 256;
    const double time = event["ns"].number().value_or(0);
    if (!memory.empty() && time <= memory.back().x)
        return;
    memory.push_back({time, event["resident_bytes"].number().value_or(0)});
    for (const auto& line : event["cores"].texts()) {
        const auto ticks = readProcessorTicks(line);
        const auto core = ticks ? parseCount(*after(words(line).front(), "cpu")) : std::nullopt;
        if (!core || *core >= mostCores)
            continue;
        const auto [last, isFirst] = lastTicks.try_emplace(*core, *ticks);
        if (!isFirst && ticks->all > last->second.all)
            coreLoads[*core].push_back({time, loadBetween(std::exchange(last->second, *ticks), *ticks)});
    }
}

} // namespace npuscope
