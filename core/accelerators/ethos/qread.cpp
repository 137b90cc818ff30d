#include "core/accelerators/ethos/qread.h"

#include "core/accelerators/ethos/chip.h"
#include "core/analysis/statistics.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_set>

namespace npuscope {
namespace {

constexpr std::uint32_t qreadStep = 4;

/// One guess at how far the NPU's command parser, whose position QREAD gives, runs ahead of execution.
struct Lead {
    /// Operations that may be issued behind the one that executes.
    int queued = 0;
    /// An operation's command word counts as read while the parser still waits to issue it.
    bool readsWordFirst = false;
};

/// Simplest first. Vela plans for two operations in flight, which is one queued.
constexpr std::array<Lead, 5> leads{{{0, false}, {0, true}, {1, false}, {1, true}, {2, false}}};

/// The hardware is not known to get this far ahead, so these are never believed. They only test the others.
constexpr std::array<Lead, 5> furtherLeads{{{3, false}, {4, false}, {5, false}, {6, false}, {7, false}}};

/// Cycles as an operation's size suggests them. Only their proportions are used.
double roughCycles(const NpuOperation& operation)
{
    const double outputs = static_cast<double>(operation.height) * operation.width * operation.depth;
    const double arithmetic =
        static_cast<double>(operation.macs) / (operation.kind == OperationKind::Depthwise ? 16 : 128);
    const double memory =
        static_cast<double>(operation.ddrBytes + operation.prefetchedBytes) / *imx93().npu.ddrBytesPerCycle;
    return 200 + std::max({arithmetic, outputs / 2, memory / 2});
}

/// What a value of QREAD says about the operations, for one guess at the lead.
class Positions {
public:
    Positions(const CommandStream& stream, const std::vector<NpuOperation>& kernels, Lead lead)
        : m_kernels(kernels)
        , m_waits(stream.waits)
        , m_lead(lead)
    {
        int finished = 0;
        for (const auto& wait : m_waits) {
            finished =
                std::max(finished, wait.kernelsLeft < 0 ? 0 : issued(wait.offset + qreadStep) - wait.kernelsLeft);
            m_finishedAfterWait.push_back(finished);
        }
    }

    /// How many operations the parser has handed on.
    int issued(std::uint32_t qread) const
    {
        const auto issuedAt = [&](const NpuOperation& kernel) {
            return kernel.offset + (m_lead.readsWordFirst ? qreadStep : 0);
        };
        return static_cast<int>(std::ranges::lower_bound(m_kernels, qread, {}, issuedAt) - m_kernels.begin());
    }

    /// The first operation that is not known to have finished.
    int executing(std::uint32_t qread) const
    {
        const auto passed = firstWaitNotPassed(qread) - m_waits.begin();
        const int byWaits = passed == 0 ? 0 : m_finishedAfterWait[passed - 1];
        return std::clamp(std::max(issued(qread) - 1 - m_lead.queued, byWaits), 0,
                          static_cast<int>(m_kernels.size()) - 1);
    }

    /// While the parser is at a wait, all operations in flight may finish without QREAD moving.
    bool isAtWait(std::uint32_t qread) const
    {
        const auto wait = firstWaitNotPassed(qread);
        return wait != m_waits.end() && wait->offset <= qread;
    }

private:
    /// Whether QREAD counts a waiting command as read is unknown, so it is passed only when QREAD is beyond its end.
    std::vector<NpuWait>::const_iterator firstWaitNotPassed(std::uint32_t qread) const
    {
        return std::ranges::lower_bound(m_waits, qread, {},
                                        [](const NpuWait& wait) { return wait.offset + qreadStep; });
    }

    const std::vector<NpuOperation>& m_kernels;
    const std::vector<NpuWait>& m_waits;
    Lead m_lead;
    std::vector<int> m_finishedAfterWait;
};

/// Remembers what Positions said, since millions of polls hit the same few places.
class KnownPositions {
public:
    struct Answer {
        std::uint32_t qread = 0;
        /// The operation that executes at this position; negative until it has been worked out.
        int executing = -1;
        /// How many operations were handed on, at a wait; otherwise 0.
        int issuedAtWait = 0;
    };

    KnownPositions(const Positions& positions, std::size_t expected)
        : m_positions(positions)
        , m_answers(std::bit_ceil(std::min<std::size_t>(expected, 1U << 16U)))
        , m_mask(m_answers.size() - 1)
    {
    }

    Answer at(std::uint32_t qread)
    {
        auto& answer = m_answers[qread / qreadStep & m_mask];
        if (answer.executing < 0 || answer.qread != qread)
            answer = ask(qread);
        return answer;
    }

private:
    [[gnu::noinline]] Answer ask(std::uint32_t qread) const
    {
        return {qread, m_positions.executing(qread), m_positions.isAtWait(qread) ? m_positions.issued(qread) : 0};
    }

    const Positions& m_positions;
    std::vector<Answer> m_answers;
    std::size_t m_mask;
};

TracedCycles attribute(const Positions& positions, const std::vector<double>& rough,
                       const std::vector<NpuTrace>& traces)
{
    TracedCycles result{.operations = std::vector<double>(rough.size())};
    std::vector<double> shared(rough.size());
    KnownPositions known(positions, traces.size() * traces.front().records.size());
    const double weight = 1 / static_cast<double>(traces.size());
    for (const auto& [records, cycles] : traces) {
        result.setUp += weight * static_cast<double>(records.front().cycles);
        for (std::size_t i = 0; i < records.size(); ++i) {
            // The firmware leaves out its last sample, so the cycle counter closes the last stretch.
            const bool isLast = i + 1 == records.size();
            const auto here = known.at(records[i].qread);
            const double length =
                weight * static_cast<double>((isLast ? cycles : records[i + 1].cycles) - records[i].cycles);
            // Operations that began and ended between two polls get nothing here, and a whole period whenever a poll
            // does hit them, which evens out over the traces.
            const int first = here.executing;
            int end = first + 1;
            if (isLast)
                end = static_cast<int>(rough.size());
            else if (here.issuedAtWait > end)
                end = std::max(end, std::min(here.issuedAtWait, known.at(records[i + 1].qread).executing));
            // Most stretches have one operation. Multiplying and dividing rounds it as the general case below would.
            if (end == first + 1) {
                result.operations[first] += length * rough[first] / rough[first];
                continue;
            }
            const double total = std::accumulate(rough.begin() + first, rough.begin() + end, 0.0);
            for (int operation = first; operation < end; ++operation) {
                const double part = length * rough[operation] / total;
                result.operations[operation] += part;
                shared[operation] += part;
            }
        }
    }
    for (std::size_t operation = 0; operation < rough.size(); ++operation)
        result.isShared.push_back(shared[operation] > result.operations[operation] / 2);
    return result;
}

/// Pearson's correlation of the logarithms, so that a few heavy operations do not decide it alone.
double correlation(std::vector<double> first, std::vector<double> second, double floor)
{
    for (auto* values : {&first, &second}) {
        for (auto& value : *values)
            value = std::log(value + floor);
        const double centre = mean(*values);
        for (auto& value : *values)
            value -= centre;
    }
    const auto dot = [](const std::vector<double>& left, const std::vector<double>& right) {
        return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
    };
    return dot(first, second) / std::sqrt(std::max(dot(first, first) * dot(second, second), 1e-12));
}

double resolutionOf(const std::vector<NpuTrace>& traces)
{
    std::vector<double> shortest;
    for (const auto& [records, cycles] : traces) {
        auto gap = cycles - records.back().cycles;
        for (std::size_t i = 1; i < records.size(); ++i)
            gap = std::min(gap, records[i].cycles - records[i - 1].cycles);
        shortest.push_back(static_cast<double>(gap));
    }
    return median(shortest);
}

struct Candidate {
    TracedCycles cycles;
    double fit = 0;
};

/// Any lead must fit this clearly to be believed, and better than a simpler one by the margin.
constexpr double leastFit = 0.5;
constexpr double fitMargin = 0.01;

Candidate tryLead(Lead lead, const CommandStream& stream, const std::vector<NpuTrace>& traces, double resolution)
{
    const auto kernels = stream.kernels();
    std::vector<double> rough;
    std::ranges::transform(kernels, std::back_inserter(rough), roughCycles);
    auto cycles = attribute(Positions(stream, kernels, lead), rough, traces);
    cycles.runAhead = lead.queued + (lead.readsWordFirst ? 1 : 0);
    cycles.resolution = resolution;
    const double fit = correlation(cycles.operations, rough, std::max(resolution, 1.0));
    return {std::move(cycles), fit};
}

/// The share of the traced cycles for which QREAD stood where every lead has the parser stand: at an operation or a
/// wait, or at the command after it. A QREAD that follows fetching instead stands anywhere.
double shareAtStops(const CommandStream& stream, const std::vector<NpuTrace>& traces)
{
    std::unordered_set<std::uint32_t> stops;
    for (const auto& operation : stream.operations)
        stops.insert({operation.offset, operation.offset + qreadStep});
    for (const auto& wait : stream.waits)
        stops.insert({wait.offset, wait.offset + qreadStep});

    double atStops = 0;
    double all = 0;
    for (const auto& [records, cycles] : traces) {
        for (std::size_t i = 0; i < records.size(); ++i) {
            const auto end = i + 1 == records.size() ? cycles : records[i + 1].cycles;
            const auto length = static_cast<double>(end - records[i].cycles);
            atStops += stops.contains(records[i].qread) ? length : 0;
            all += length;
        }
    }
    return atStops / std::max(all, 1.0);
}

double shareOfCycles(double part, const TracedCycles& traced)
{
    return part / std::max(std::accumulate(traced.operations.begin(), traced.operations.end(), 0.0), 1.0);
}

/// The share of the cycles that two answers give to different operations.
double disagreement(const TracedCycles& first, const TracedCycles& second)
{
    double moved = 0;
    for (std::size_t index = 0; index < first.operations.size(); ++index)
        moved += std::max(0.0, first.operations[index] - second.operations[index]);
    return shareOfCycles(moved, first);
}

double shareSplitBySize(const TracedCycles& traced)
{
    double split = 0;
    for (std::size_t index = 0; index < traced.operations.size(); ++index)
        split += traced.isShared[index] ? traced.operations[index] : 0;
    return shareOfCycles(split, traced);
}

bool isInDoubt(Lead chosen, const CommandStream& stream, const std::vector<NpuTrace>& traces, double resolution)
{
    constexpr std::ptrdiff_t mostTraces = 20;
    constexpr double leastAtStops = 0.75;
    constexpr double mostSplitBySize = 0.5;
    constexpr double mostDisagreement = 0.1;
    const std::vector few(traces.begin(), traces.begin() + std::min(std::ssize(traces), mostTraces));
    const auto answer = tryLead(chosen, stream, few, resolution);
    if (answer.cycles.operations.size() < 2)
        return false;
    if (shareAtStops(stream, few) < leastAtStops || shareSplitBySize(answer.cycles) > mostSplitBySize)
        return true;
    const auto isRival = [&](Lead lead) {
        const auto other = tryLead(lead, stream, few, resolution);
        return (answer.fit < leastFit || other.fit > answer.fit + fitMargin)
            && disagreement(answer.cycles, other.cycles) > mostDisagreement;
    };
    return std::ranges::any_of(leads, isRival) || std::ranges::any_of(furtherLeads, isRival);
}

} // namespace

NpuTrace ownTrace(std::span<const TraceRecord> printed, std::uint64_t cycles)
{
    // Within one run neither number falls, so the run reaches back from the end for as long as that holds.
    if (printed.size() < 2)
        return {};
    auto first = printed.end() - 1;
    while (first - 1 != printed.begin() && (first - 1)->cycles <= first->cycles && (first - 1)->qread <= first->qread)
        --first;
    first = std::ranges::upper_bound(first, printed.end(), std::uint64_t{0}, {}, &TraceRecord::cycles);
    return {{first, std::ranges::upper_bound(first, printed.end(), cycles, {}, &TraceRecord::cycles)}, cycles};
}

TracedCycles attributeCycles(const CommandStream& stream, const std::vector<NpuTrace>& traces)
{
    if (stream.kernels().empty())
        return {};
    const double resolution = resolutionOf(traces);
    Candidate best;
    Lead chosen;
    for (const auto lead : leads) {
        auto candidate = tryLead(lead, stream, traces, resolution);
        if (best.cycles.operations.empty() || candidate.fit > std::max(leastFit, best.fit + fitMargin)) {
            best = std::move(candidate);
            chosen = lead;
        }
    }
    best.cycles.isInDoubt = isInDoubt(chosen, stream, traces, resolution);
    return best.cycles;
}

bool couldBeTraceOf(const CommandStream& stream, const NpuTrace& trace)
{
    const auto records = trace.records;
    if (records.empty())
        return true;
    // The firmware leaves out its last sample, which can hide a few operations, but not many long ones.
    constexpr int mostHidden = 4;
    const double shortestSeen = 2 * resolutionOf({trace});
    const auto hidden = std::ranges::count_if(stream.kernels(), [&](const NpuOperation& kernel) {
        return kernel.offset > records.back().qread && roughCycles(kernel) > shortestSeen;
    });
    return records.back().qread <= qreadStep * stream.words && hidden <= mostHidden;
}

CommandStream streamOfPositions(const std::vector<NpuTrace>& traces)
{
    std::unordered_set<std::uint32_t> seen;
    for (const auto& trace : traces) {
        for (const auto& record : trace.records)
            seen.insert(std::max(record.qread, qreadStep));
    }
    std::vector<std::uint32_t> positions(seen.begin(), seen.end());
    std::ranges::sort(positions);
    CommandStream stream;
    for (const auto position : positions)
        stream.operations.push_back({.kind = OperationKind::Elementwise, .offset = position - qreadStep});
    return stream;
}

} // namespace npuscope
