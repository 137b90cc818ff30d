#include "core/readers/delegate_text.h"

#include "core/model/pmu_events.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

// The delegate spells its name with an underscore in some messages and a hyphen in others.
constexpr std::string_view countsMarker = "Ethos_u PMUs : [";
constexpr std::string_view cyclesMarker = "Ethos-u cycle counter:";
constexpr std::string_view traceMarker = "Ethos_u qread profiling data";
constexpr std::string_view overflowMarker = "Ethos_u profiling_buffer_size is too small";
constexpr std::string_view optionMarker = "Ethosu delegate: ";
constexpr std::string_view delegationMarker = "EthosuDelegate: ";

std::optional<std::uint64_t> fieldOf(std::string_view line, std::string_view key, int base)
{
    const auto rest = after(line, key);
    return rest ? parseCount(rest->substr(0, rest->find(',')), base) : std::nullopt;
}

class Reader {
public:
    DelegateText result;

    /// False for a result line that cannot be read.
    bool read(std::string_view line)
    {
        if (contains(line, ",qread:"))
            return readRecord(line);
        if (const auto rest = after(line, countsMarker))
            return readCounts(*rest);
        if (const auto rest = after(line, cyclesMarker))
            return readCycles(*rest);
        if (contains(line, overflowMarker))
            readingFor(Part::Trace).traceOverflowed = true;
        else if (contains(line, traceMarker))
            readingFor(Part::Trace);
        else if (const auto option = after(line, optionMarker))
            readOption(words(*option));
        else if (const auto delegation = after(line, delegationMarker))
            readDelegation(words(*delegation));
        else if (const auto error = after(line, "ERROR: "))
            result.errors.emplace_back(trimmed(*error));
        return true;
    }

    /// The delegate squeezes unused slots out, so the counts follow the events that are set.
    void finish()
    {
        if (std::ranges::none_of(m_slots, [](const auto& slot) { return slot.has_value(); }))
            return;
        result.events.emplace();
        for (const auto& slot : m_slots) {
            if (slot.value_or(0) != 0)
                result.events->push_back(*slot);
        }
    }

private:
    /// The parts of a reading, in the order in which they are printed.
    enum class Part { Counts, Cycles, Trace };

    NpuReading& readingFor(Part part)
    {
        if (result.readings.empty() || part <= m_lastPart)
            result.readings.emplace_back();
        checkSampleCount(result.readings.size());
        m_lastPart = part;
        return result.readings.back();
    }

    bool readCounts(std::string_view rest)
    {
        auto& reading = readingFor(Part::Counts);
        std::vector<std::uint64_t> counts;
        for (const auto word : words(rest.substr(0, rest.find(']')))) {
            if (const auto count = parseCount(word))
                counts.push_back(*count);
        }
        if (!contains(rest, "]") || counts.size() != pmu::countersPerPass)
            return false;
        reading.counts = std::move(counts);
        return true;
    }

    bool readCycles(std::string_view rest)
    {
        auto& reading = readingFor(Part::Cycles);
        reading.cycles = parseCount(rest);
        return reading.cycles.has_value();
    }

    bool readRecord(std::string_view line)
    {
        const auto qread = fieldOf(line, ",qread:0x", 16);
        const auto status = fieldOf(line, ",status:0x", 16);
        const auto cycles = fieldOf(line, ",cycle count:", 10);
        if (!qread || !status || !cycles || m_lastPart != Part::Trace)
            return false;
        result.readings.back().trace.push_back(
            {*cycles, static_cast<std::uint32_t>(*qread), static_cast<std::uint32_t>(*status)});
        return true;
    }

    /// "pmu_event0 set to 40."
    void readOption(const std::vector<std::string_view>& parts)
    {
        if (parts.size() != 4)
            return;
        const auto slot = fieldOf(parts[0], "pmu_event", 10);
        const auto event = parseCount(parts[3].substr(0, parts[3].find('.')));
        if (!slot || *slot >= m_slots.size() || !event)
            return;
        const auto index = static_cast<int>(std::min<std::uint64_t>(*event, 1U << 16U));
        result.isMixed |= m_slots[*slot].value_or(index) != index;
        m_slots[*slot] = index;
    }

    /// "1 nodes delegated out of 4 nodes with 1 partitions."
    void readDelegation(const std::vector<std::string_view>& parts)
    {
        if (parts.size() < 9 || parts[2] != "delegated")
            return;
        const auto numberAt = [&](std::size_t index) {
            return static_cast<int>(parseCount(parts[index]).value_or(0) % 1'000'000);
        };
        result.isMixed |= result.delegation && result.delegation->nodes != numberAt(5);
        result.delegation = {numberAt(0), numberAt(5), numberAt(8)};
        ++result.delegationCount;
    }

    std::array<std::optional<int>, pmu::countersPerPass> m_slots;
    Part m_lastPart = Part::Counts;
};

} // namespace

bool looksLikeDelegateText(std::string_view text)
{
    return std::ranges::any_of(std::array{countsMarker, cyclesMarker, traceMarker, optionMarker, delegationMarker},
                               [&](std::string_view marker) { return contains(text, marker); });
}

DelegateText readDelegateText(std::string_view text)
{
    Reader reader;
    std::size_t number = 0;
    for (const auto line : lines(text)) {
        ++number;
        if (!reader.read(line))
            reader.result.damagedLines.push_back(number);
    }
    reader.finish();
    return std::move(reader.result);
}

} // namespace npuscope
