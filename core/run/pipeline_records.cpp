#include "core/run/pipeline_records.h"

#include "core/events/failure.h"
#include "core/events/limits.h"
#include "core/run/finding_ids.h"

#include <array>

namespace npuscope {
namespace {

char* putVarint(char* place, std::uint64_t number)
{
    for (; number >= 0x80; number >>= 7U)
        *place++ = static_cast<char>(number | 0x80U);
    *place++ = static_cast<char>(number);
    return place;
}

} // namespace

void PackedPad::add(PadRecord record)
{
    const auto step = record.timestamp - lastTimestamp;
    std::array<char, 20> buffer{};
    auto* end = putVarint(buffer.data(), static_cast<std::uint64_t>(step < 0 ? -2 * step - 1 : 2 * step));
    end = putVarint(end, static_cast<std::uint64_t>(record.latency));
    bytes.append(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
    lastTimestamp = record.timestamp;
    ++count;
}

Event tracerRecordsEvent(const std::vector<PackedPad>& pads, std::size_t damagedRecords, std::size_t firstDamagedLine)
{
    Json::Array list;
    std::string payload;
    for (const auto& packed : pads) {
        if (packed.count == 0)
            continue;
        const auto& [element, pad, source] = packed.key;
        list.emplace_back(Json::Object{{"element", element},
                                       {"pad", pad},
                                       {"source", source},
                                       {"thread", packed.thread},
                                       {"count", packed.count}});
        payload += packed.bytes;
    }
    return Event("tracer_records",
                 {{"pads", std::move(list)}, {"damaged", damagedRecords}, {"first_damaged_line", firstDamagedLine}},
                 std::move(payload));
}

void checkTracedSize(std::size_t pads, std::size_t records)
{
    if (pads > mostTracedPads)
        throw BadInput(finding::tooLarge, "The trace has more pads than the limit of 1,024.",
                       "Trace a smaller pipeline.");
    if (records > limits::samples)
        throw BadInput(finding::tooLarge, "The trace has more records than the limit of 10 million.",
                       "Trace for a shorter time.");
}

} // namespace npuscope
