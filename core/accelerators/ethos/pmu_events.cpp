#include "core/accelerators/ethos/pmu_events.h"

#include "core/events/failure.h"
#include "core/text/strings.h"

#include <fmt/format.h>
#include <map>

#include <algorithm>
#include <numeric>

namespace npuscope::pmu {
namespace {

std::vector<int> everyEvent()
{
    std::vector<int> events(eventCount - 1);
    std::iota(events.begin(), events.end(), 1);
    return events;
}

std::vector<int> parseItem(std::string_view item)
{
    const auto wanted = lowered(item);
    for (const auto& preset : presets()) {
        if (preset.name == wanted)
            return preset.events;
    }
    for (int index = 0; index < eventCount; ++index) {
        if (wanted == std::to_string(index) || wanted == lowered(name(index)) || wanted == metricName(index))
            return {index};
    }
    throw BadInput("unknown-event", fmt::format("\"{}\" is not an Ethos-U65 event.", item),
                   "Give an index from 0 to 73 (not the hardware code), a name such as NPU_ACTIVE, or one of the "
                   "presets basic, bus, mac, stalls and all.");
}

std::string stallLabel(int event)
{
    static const std::map<int, const char*> labels{
        {3, "Previous block not done"},     {4, "Buffers being reconfigured"}, {11, "MACs wait for weights"},
        {12, "MACs wait for accumulators"}, {13, "MACs wait for input"},       {21, "Output waits for parameters"},
        {22, "Output buffer full"},         {28, "Decoder waits for weights"}, {41, "SRAM read held up"},
        {47, "SRAM write held up"},         {63, "AXI1 read held up"},         {69, "AXI1 write held up"}};
    const auto found = labels.find(event);
    return found == labels.end() ? std::string(name(event)) : found->second;
}

std::string eventLabel(int index)
{
    static const std::map<int, std::string> labels{{active, "Active"},          {idle, "Idle"},
                                                   {axi0Read, "AXI0 read"},     {axi1Read, "AXI1 read"},
                                                   {axi0Write, "AXI0 written"}, {axi1Write, "AXI1 written"}};
    const auto found = labels.find(index);
    return found == labels.end() ? std::string(name(index)) : found->second;
}

CounterEvent describeEvent(int index)
{
    CounterEvent event{.index = index,
                       .name = std::string(name(index)),
                       .metric = metricName(index),
                       .unit = std::string(unit(index)),
                       .label = eventLabel(index),
                       .meaning = fmt::format("The PMU event {}, per inference.", name(index)),
                       .stall = contains(name(index), "STALL") ? stallLabel(index) : ""};
    if (event.name.starts_with("AXI0")) {
        event.port = MemoryPort::Axi0;
        event.meaning += " AXI0 is the SRAM.";
    } else if (event.name.starts_with("AXI1")) {
        event.port = MemoryPort::Axi1;
        event.meaning += " AXI1 leads to the memory that holds the weights.";
    }
    return event;
}

} // namespace

std::string_view name(int index)
{
    static const auto names = words(
        "NO_EVENT CYCLE NPU_IDLE CC_STALLED_ON_BLOCKDEP CC_STALLED_ON_SHRAM_RECONFIG NPU_ACTIVE MAC_ACTIVE "
        "MAC_ACTIVE_8BIT MAC_ACTIVE_16BIT MAC_DPU_ACTIVE MAC_STALLED_BY_WD_ACC MAC_STALLED_BY_WD "
        "MAC_STALLED_BY_ACC MAC_STALLED_BY_IB MAC_ACTIVE_32BIT MAC_STALLED_BY_INT_W MAC_STALLED_BY_INT_ACC "
        "AO_ACTIVE AO_ACTIVE_8BIT AO_ACTIVE_16BIT AO_STALLED_BY_OFMP_OB AO_STALLED_BY_OFMP AO_STALLED_BY_OB "
        "AO_STALLED_BY_ACC_IB AO_STALLED_BY_ACC AO_STALLED_BY_IB WD_ACTIVE WD_STALLED WD_STALLED_BY_WS "
        "WD_STALLED_BY_WD_BUF WD_PARSE_ACTIVE WD_PARSE_STALLED WD_PARSE_STALLED_IN WD_PARSE_STALLED_OUT "
        "WD_TRANS_WS WD_TRANS_WB WD_TRANS_DW0 WD_TRANS_DW1 AXI0_RD_TRANS_ACCEPTED AXI0_RD_TRANS_COMPLETED "
        "AXI0_RD_DATA_BEAT_RECEIVED AXI0_RD_TRAN_REQ_STALLED AXI0_WR_TRANS_ACCEPTED AXI0_WR_TRANS_COMPLETED_M "
        "AXI0_WR_TRANS_COMPLETED_S AXI0_WR_DATA_BEAT_WRITTEN AXI0_WR_TRAN_REQ_STALLED AXI0_WR_DATA_BEAT_STALLED "
        "AXI0_ENABLED_CYCLES AXI0_RD_STALL_LIMIT AXI0_WR_STALL_LIMIT AXI_LATENCY_ANY AXI_LATENCY_32 AXI_LATENCY_64 "
        "AXI_LATENCY_128 AXI_LATENCY_256 AXI_LATENCY_512 AXI_LATENCY_1024 ECC_DMA ECC_SB0 AXI1_RD_TRANS_ACCEPTED "
        "AXI1_RD_TRANS_COMPLETED AXI1_RD_DATA_BEAT_RECEIVED AXI1_RD_TRAN_REQ_STALLED AXI1_WR_TRANS_ACCEPTED "
        "AXI1_WR_TRANS_COMPLETED_M AXI1_WR_TRANS_COMPLETED_S AXI1_WR_DATA_BEAT_WRITTEN AXI1_WR_TRAN_REQ_STALLED "
        "AXI1_WR_DATA_BEAT_STALLED AXI1_ENABLED_CYCLES AXI1_RD_STALL_LIMIT AXI1_WR_STALL_LIMIT ECC_SB1 ");
    return names.at(index);
}

std::string metricName(int index)
{
    if (index == active || index == idle)
        return lowered(name(index)) + "_cycles";
    return "npu_" + lowered(name(index));
}

std::string_view unit(int index)
{
    const auto text = name(index);
    if (contains(text, "DATA_BEAT") && !contains(text, "STALL"))
        return "beats";
    return contains(text, "TRANS_") || contains(text, "LATENCY") || contains(text, "ECC") ? "count" : "cycles";
}

const std::vector<CounterPreset>& presets()
{
    static const std::vector<CounterPreset> list{
        {"basic", "SRAM and DDR reads, active and idle cycles", {axi0Read, axi1Read, active, idle}},
        {"bus",
         "Bus traffic: reads and writes on both ports",
         {axi0Read, axi1Read, active, idle, axi0Write, axi1Write}},
        {"mac", "Activity of the MAC array, output unit and weight decoder", {macActive, 9, 17, 26}},
        {"stalls", "Stall causes", {3, 4, 11, 12, 13, 21, 22, 28, 41, 47, 63, 69}},
        {"all", "Every event", everyEvent()},
    };
    return list;
}

std::vector<int> parseEvents(std::string_view list)
{
    std::vector<int> events;
    for (const auto item : split(list, ',')) {
        const auto more = parseItem(trimmed(item));
        events.insert(events.end(), more.begin(), more.end());
    }
    return events;
}

std::vector<std::vector<int>> schedule(const std::vector<int>& events)
{
    std::vector<int> wanted;
    for (const int event : events) {
        if (event > 0 && event < eventCount && std::ranges::find(wanted, event) == wanted.end())
            wanted.push_back(event);
    }
    const auto passOf = [&](int event) {
        return (std::ranges::find(wanted, event) - wanted.begin()) / countersPerPass;
    };
    if (passOf(active) != passOf(idle))
        std::stable_partition(wanted.begin(), wanted.end(), [](int event) { return event == active || event == idle; });

    std::vector<std::vector<int>> passes;
    for (const int event : wanted) {
        if (passes.empty() || passes.back().size() == countersPerPass)
            passes.emplace_back();
        passes.back().push_back(event);
    }
    return passes;
}

const CounterSet& counterSet()
{
    static const auto set = [] {
        CounterSet counters{.presets = presets(), .parse = parseEvents, .schedule = schedule};
        std::ranges::transform(everyEvent(), std::back_inserter(counters.events), describeEvent);
        return counters;
    }();
    return set;
}

} // namespace npuscope::pmu
