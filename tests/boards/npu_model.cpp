#include "tests/boards/npu_model.h"

#include <algorithm>

namespace npuscope::standin {
namespace {

std::uint64_t outputBytes(const NpuOperation& operation)
{
    return static_cast<std::uint64_t>(operation.height) * operation.width * operation.depth;
}

/// Where the parser stands from each moment on.
std::vector<Poll> followParser(const CommandStream& stream, Pipeline pipeline, std::mt19937& random, std::uint64_t& end)
{
    constexpr std::uint64_t commandCycles = 30;
    std::normal_distribution<double> jitter(1, 0.004);
    std::vector<Poll> positions;
    std::vector<std::uint64_t> ends;
    std::uint64_t now = setUpCycles;
    const auto standUntilOnly = [&](std::size_t running, std::uint32_t qread) {
        positions.push_back({now, qread});
        now = std::max(now + commandCycles, ends.size() > running ? ends[ends.size() - 1 - running] : 0);
    };

    auto wait = stream.waits.begin();
    const auto passWaitsBefore = [&](std::uint32_t offset) {
        for (; wait != stream.waits.end() && wait->offset < offset; ++wait)
            standUntilOnly(wait->kernelsLeft < 0 ? ends.size() : wait->kernelsLeft, wait->offset + 4);
    };
    for (const auto& operation : stream.operations) {
        passWaitsBefore(operation.offset);
        if (operation.kind == OperationKind::Dma)
            continue;
        standUntilOnly(pipeline.operationsInFlight - 1, operation.offset + (pipeline.readsWordFirst ? 4 : 0));
        const auto cycles = static_cast<std::uint64_t>(static_cast<double>(cyclesOf(operation)) * jitter(random));
        ends.push_back(std::max(now, ends.empty() ? 0 : ends.back()) + cycles);
    }
    passWaitsBefore(UINT32_MAX);
    end = now;
    return positions;
}

} // namespace

std::uint64_t cyclesOf(const NpuOperation& operation)
{
    if (operation.kind == OperationKind::Dma)
        return 0;
    const auto work =
        static_cast<std::uint64_t>(operation.macs) / (operation.kind == OperationKind::Depthwise ? 22 : 105)
        + outputBytes(operation) / 4 + operation.bytes / 5;
    // From 0.6 to 1.6 times that, by position, so that no formula over an operation's shape gives the truth.
    const std::uint64_t percent = 60 + (operation.offset * 2654435761U >> 16U) % 101;
    // No operation is quicker than its data, which DDR delivers at two thirds of its peak.
    const auto forDdr = static_cast<std::uint64_t>(operation.ddrBytes + operation.prefetchedBytes) * 2 / 5;
    return 300 + std::max(work * percent / 100, forDdr);
}

std::uint64_t totalCycles(const CommandStream& stream)
{
    std::uint64_t cycles = counterLeadCycles + setUpCycles + tearDownCycles;
    for (const auto& operation : stream.operations)
        cycles += cyclesOf(operation);
    return cycles;
}

std::uint64_t countOf(int index, const CommandStream& stream, std::uint64_t weightBytes, std::uint64_t cycles)
{
    std::uint64_t written = 0;
    std::uint64_t ddr = 0;
    for (const auto& operation : stream.operations) {
        written += outputBytes(operation);
        ddr += operation.kind == OperationKind::Dma ? 0 : operation.ddrBytes;
    }
    const auto counted = cycles - counterLeadCycles;
    switch (index) {
    case 0:
        return 0;
    case 1:
        return counted;
    case 2:
        return setUpCycles + tearDownCycles;
    case 5:
        return counted - setUpCycles - tearDownCycles;
    case 6:
        return static_cast<std::uint64_t>(stream.macs()) / 96;
    case 40:
        return written * 3 / 2 / 16;
    case 45:
        return written / 16;
    case 62:
        return (weightBytes + ddr * 2 / 3) / 16;
    case 67:
        return ddr / 3 / 16;
    default:
        return counted * static_cast<std::uint64_t>(index * 37 % 79 + 1) / 400;
    }
}

Execution execute(const CommandStream& stream, Pipeline pipeline, std::mt19937& random)
{
    std::uint64_t end = 0;
    const auto positions = followParser(stream, pipeline, random, end);
    Execution execution{.cycles = end + tearDownCycles + counterLeadCycles};

    std::uniform_int_distribution<std::uint64_t> period(1100, 1500);
    if (end - setUpCycles < period.min())
        return execution;
    std::bernoulli_distribution isMissed(0.1);
    for (std::uint64_t time = setUpCycles; time < end; time += period(random)) {
        const auto qread = std::prev(std::ranges::upper_bound(positions, time, {}, &Poll::cycles))->qread;
        if (!isMissed(random) && (execution.polls.empty() || execution.polls.back().qread != qread))
            execution.polls.push_back({time, qread});
    }
    return execution;
}

} // namespace npuscope::standin
