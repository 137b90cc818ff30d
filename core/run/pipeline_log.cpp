#include "core/run/pipeline_log.h"

#include "core/events/failure.h"
#include "core/run/pipeline_records.h"
#include "core/text/strings.h"

#include <algorithm>
#include <map>

namespace npuscope {
namespace {

[[noreturn]] void refuseTracerEvent()
{
    throw BadInput("bad-event", "The run's tracer records are damaged.", "Trace the pipeline again.");
}

/// Takes a variable-length number below 2^63 from the start of `bytes`.
std::int64_t takeVarint(std::string_view& bytes)
{
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 63 && !bytes.empty(); shift += 7) {
        const auto byte = static_cast<unsigned char>(bytes.front());
        bytes.remove_prefix(1);
        number |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80)
            return static_cast<std::int64_t>(number);
    }
    refuseTracerEvent();
}

std::vector<PadRecord> takePadRecords(std::string_view& bytes, std::int64_t count)
{
    if (count <= 0 || static_cast<std::size_t>(count) > bytes.size() / 2)
        refuseTracerEvent();
    checkTracedSize(0, static_cast<std::size_t>(count));
    std::vector<PadRecord> records(static_cast<std::size_t>(count));
    std::int64_t timestamp = 0;
    for (auto& record : records) {
        const auto step = takeVarint(bytes);
        timestamp += step % 2 == 0 ? step / 2 : -(step / 2) - 1;
        record = {timestamp, takeVarint(bytes)};
        if (timestamp < 0 || timestamp > longestTracedTime || record.latency > longestTracedTime)
            refuseTracerEvent();
    }
    return records;
}

std::size_t boundedCount(const Json& json)
{
    return static_cast<std::size_t>(std::clamp<std::int64_t>(json.integer(), 0, std::int64_t{1} << 32U));
}

} // namespace

void foldPipeline(PipelineLog& log, const Event& event)
{
    std::map<PadKey, std::size_t> indices;
    std::size_t total = 0;
    for (const auto& pad : log.pads) {
        indices.emplace(PadKey{pad.element, pad.pad, pad.source}, indices.size());
        total += pad.records.size();
    }
    std::string_view bytes = event.payload;
    for (const auto& item : event["pads"].items()) {
        const auto text = [&](std::string_view key) { return printable(item[key].text()); };
        const auto records = takePadRecords(bytes, item["count"].integer());
        const auto [found, isNew] =
            indices.emplace(PadKey{text("element"), text("pad"), text("source")}, indices.size());
        total += records.size();
        checkTracedSize(indices.size(), total);
        if (isNew)
            log.pads.push_back({text("element"), text("pad"), text("thread"), text("source")});
        auto& kept = log.pads[found->second].records;
        kept.insert(kept.end(), records.begin(), records.end());
    }
    if (!bytes.empty())
        refuseTracerEvent();
    log.damagedRecords += boundedCount(event["damaged"]);
    if (log.firstDamagedLine == 0)
        log.firstDamagedLine = boundedCount(event["first_damaged_line"]);
}

} // namespace npuscope
