#include "core/accelerators/ethos/delegate_text.h"

#include "core/text/input_text.h"
#include "core/text/scan.h"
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

bool isRuntimeError(std::string_view error)
{
    const auto text = lowered(error);
    return std::ranges::any_of(std::array{"ethos", "node number", "required_bytes", "vela", "failed to build model"},
                               [&](const char* sign) { return contains(text, sign); });
}

class Reader {
public:
    Reader(DelegateText& soFar, NpuInferences& into)
        : m_text(soFar)
        , m_into(into)
    {
    }

    void read(std::string_view text)
    {
        while (!text.empty()) {
            ++m_text.lines;
            if (auto rest = text; takeCounts(rest) || takeCycles(rest = text) || takeRecord(rest = text))
                text = rest;
            else if (!readLine(scan::takeLine(text)) && m_text.damagedLines++ == 0)
                m_text.firstDamagedLine = m_text.lines;
        }
    }

private:
    // Nearly every line of a large log is one of these three, exactly as the delegate prints it. They give what
    // readLine() would, without its searches.

    static bool takeLineEnd(std::string_view& text) { return scan::take(text, "\n") || scan::take(text, "\r\n"); }

    bool takeCounts(std::string_view& text)
    {
        if (!scan::take(text, countsMarker))
            return false;
        decltype(NpuReading::counts) counts{};
        for (auto& count : counts) {
            if (!scan::take(text, " ") || !scan::takeNumber(text, count))
                return false;
        }
        if (!scan::take(text, " ]") || !takeLineEnd(text))
            return false;
        auto& reading = readingFor(ReadingPart::Counts);
        reading.counts = counts;
        reading.hasCounts = true;
        return true;
    }

    bool takeCycles(std::string_view& text)
    {
        std::uint64_t cycles = 0;
        if (!scan::take(text, cyclesMarker) || !scan::take(text, " ") || !scan::takeNumber(text, cycles)
            || !takeLineEnd(text))
            return false;
        auto& reading = readingFor(ReadingPart::Cycles);
        reading.cycles = cycles;
        reading.hasCycles = true;
        return true;
    }

    bool takeRecord(std::string_view& text)
    {
        std::uint64_t index = 0;
        std::uint64_t qread = 0;
        std::uint64_t status = 0;
        std::uint64_t cycles = 0;
        return scan::take(text, "index:") && scan::takeNumber(text, index) && scan::take(text, ",qread:0x")
            && scan::takeNumber<16>(text, qread) && scan::take(text, ",status:0x") && scan::takeNumber<16>(text, status)
            && scan::take(text, ",cycle count:") && scan::takeNumber(text, cycles) && takeLineEnd(text)
            && addRecord(cycles, qread, status);
    }

    /// False for a result line that cannot be read.
    bool readLine(std::string_view line)
    {
        if (contains(line, ",qread:"))
            return readRecord(line);
        if (const auto rest = after(line, countsMarker))
            return readCounts(*rest);
        if (const auto rest = after(line, cyclesMarker))
            return readCycles(*rest);
        if (contains(line, overflowMarker))
            readingFor(ReadingPart::Trace).traceOverflowed = true;
        else if (contains(line, traceMarker))
            readingFor(ReadingPart::Trace);
        else if (const auto option = after(line, optionMarker))
            readOption(words(*option));
        else if (const auto delegation = after(line, delegationMarker))
            readDelegation(words(*delegation));
        else if (const auto error = after(line, "ERROR: "))
            readError(trimmed(*error));
        return true;
    }

    NpuReading& readingFor(ReadingPart part)
    {
        if (m_text.readings == 0 || part <= m_text.lastPart) {
            checkSampleCount(++m_text.readings);
            m_into.addReading();
        }
        m_text.lastPart = part;
        if (part == ReadingPart::Trace)
            m_into.lastReading().isTraced = true;
        return m_into.lastReading();
    }

    bool readCounts(std::string_view rest)
    {
        auto& reading = readingFor(ReadingPart::Counts);
        std::vector<std::uint64_t> counts;
        for (const auto word : words(rest.substr(0, rest.find(']')))) {
            if (const auto count = parseCount(word))
                counts.push_back(*count);
        }
        reading.hasCounts = contains(rest, "]") && counts.size() == reading.counts.size();
        if (reading.hasCounts)
            std::ranges::copy(counts, reading.counts.begin());
        return reading.hasCounts;
    }

    bool readCycles(std::string_view rest)
    {
        auto& reading = readingFor(ReadingPart::Cycles);
        const auto cycles = parseCount(rest);
        reading.cycles = cycles.value_or(0);
        reading.hasCycles = cycles.has_value();
        return reading.hasCycles;
    }

    bool readRecord(std::string_view line)
    {
        const auto qread = fieldOf(line, ",qread:0x", 16);
        const auto status = fieldOf(line, ",status:0x", 16);
        const auto cycles = fieldOf(line, ",cycle count:", 10);
        return qread && status && cycles && addRecord(*cycles, *qread, *status);
    }

    /// False outside a trace.
    bool addRecord(std::uint64_t cycles, std::uint64_t qread, std::uint64_t status)
    {
        if (m_text.lastPart != ReadingPart::Trace)
            return false;
        m_into.addRecord({cycles, static_cast<std::uint32_t>(qread), static_cast<std::uint32_t>(status)});
        return true;
    }

    void readError(std::string_view error)
    {
        constexpr std::size_t mostErrors = 20;
        if (m_text.errors.size() < mostErrors)
            m_text.errors.emplace_back(error);
        m_text.hasRuntimeError = m_text.hasRuntimeError || isRuntimeError(error);
    }

    /// "pmu_event0 set to 40."
    void readOption(const std::vector<std::string_view>& parts)
    {
        if (parts.size() != 4)
            return;
        const auto slot = fieldOf(parts[0], "pmu_event", 10);
        const auto event = parseCount(parts[3].substr(0, parts[3].find('.')));
        if (!slot || *slot >= m_text.counterEvents.size() || !event)
            return;
        const auto index = static_cast<int>(std::min<std::uint64_t>(*event, 1U << 16U));
        m_text.isMixed |= m_text.counterEvents[*slot].value_or(index) != index;
        m_text.counterEvents[*slot] = index;
    }

    /// "1 nodes delegated out of 4 nodes with 1 partitions."
    void readDelegation(const std::vector<std::string_view>& parts)
    {
        if (parts.size() < 9 || parts[2] != "delegated")
            return;
        const auto numberAt = [&](std::size_t index) {
            return static_cast<int>(parseCount(parts[index]).value_or(0) % 1'000'000);
        };
        m_text.isMixed |= m_text.delegation && m_text.delegation->nodes != numberAt(5);
        m_text.delegation = {numberAt(0), numberAt(5), numberAt(8)};
        ++m_text.delegationCount;
    }

    DelegateText& m_text;
    NpuInferences& m_into;
};

} // namespace

std::optional<std::vector<int>> DelegateText::events() const
{
    if (std::ranges::none_of(counterEvents, [](const auto& slot) { return slot.has_value(); }))
        return std::nullopt;
    // The delegate squeezes unused slots out, so the counts follow the events that are set.
    std::vector<int> set;
    for (const auto& slot : counterEvents) {
        if (const int event = slot.value_or(0); event != 0)
            set.push_back(event);
    }
    return set;
}

std::size_t DelegateText::operatorsPerInference() const
{
    // A Vela-compiled model prints once for each delegated node; it has few, and more than one only with CPU nodes
    // beside them. A model compiled on the board prints once a partition.
    constexpr int mostCompiledOperators = 8;
    if (!delegation)
        return 1;
    const auto& [delegated, nodes, partitions] = *delegation;
    return static_cast<std::size_t>(
        std::max(1, delegated <= mostCompiledOperators && delegated < nodes ? delegated : partitions));
}

bool looksLikeDelegateText(std::string_view text)
{
    return std::ranges::any_of(std::array{countsMarker, cyclesMarker, traceMarker, optionMarker, delegationMarker},
                               [&](std::string_view marker) { return contains(text, marker); });
}

std::optional<Delegation> firstDelegationIn(std::string_view text)
{
    const auto start = text.find(delegationMarker);
    if (start == std::string_view::npos)
        return std::nullopt;
    text.remove_prefix(start);
    return readDelegateText(scan::takeLine(text)).delegation;
}

void readDelegateText(std::string_view text, DelegateText& soFar, NpuInferences& into)
{
    Reader(soFar, into).read(text);
}

DelegateText readDelegateText(std::string_view text)
{
    DelegateText read;
    NpuInferences readings;
    readDelegateText(text, read, readings);
    return read;
}

} // namespace npuscope
