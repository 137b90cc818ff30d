#include "tests/boards/second_npu.h"

#include <algorithm>
#include <map>

namespace npuscope::standin {
namespace {

/// Arm's names, less NPU_OP_ and NPU_SET_. A command with a payload word has bit 14 set.
enum Code : std::uint32_t {
    opStop = 0x0000,
    opConv = 0x0002,
    opDepthwise = 0x0003,
    opPool = 0x0005,
    opElementwise = 0x0006,
    opDmaStart = 0x0010,
    opDmaWait = 0x0011,
    opKernelWait = 0x0012,
    ifmDepthM1 = 0x0104,
    ofmWidthM1 = 0x0111,
    ofmHeightM1 = 0x0112,
    ofmDepthM1 = 0x0113,
    kernelWidthM1 = 0x0120,
    kernelHeightM1 = 0x0121,
    strideAndDilation = 0x0122,
    hasPayload = 0x4000,
    weightLengthInBytes = hasPayload | 0x0021,
    dma0Length = hasPayload | 0x0032,
};

using RegisterFile = std::map<std::uint32_t, std::uint64_t>;

std::uint32_t littleEndianAt(std::string_view bytes, std::size_t position)
{
    std::uint32_t word = 0;
    for (std::size_t byte = 4; byte-- > 0;)
        word = word << 8U | static_cast<unsigned char>(bytes.at(position + byte));
    return word;
}

/// After the four letters come the driver's actions. Action 1 has two words of its own, and action 2 heads the
/// commands.
std::string_view commandsIn(std::string_view payload)
{
    std::size_t position = 4;
    while (payload.at(position) != 2)
        position += payload.at(position) == 1 ? 12 : 4;
    return payload.substr(position + 4);
}

std::uint64_t roundedUp(std::uint64_t value, std::uint64_t step)
{
    return (value + step - 1) / step * step;
}

/// It works in blocks of 2×2×8 outputs and 8 input channels, so ragged shapes cost as much as full ones.
Command kernelOf(std::uint32_t code, RegisterFile& registers)
{
    const auto size = [&](Code lessOne) { return registers[lessOne] + 1; };
    const auto taps = [&](Code extentLessOne, unsigned dilationBit) {
        return (registers[extentLessOne] >> (registers[strideAndDilation] >> dilationBit & 1U)) + 1;
    };
    const auto window = taps(kernelWidthM1, 3) * taps(kernelHeightM1, 4);
    const auto outputs = size(ofmWidthM1) * size(ofmHeightM1) * size(ofmDepthM1);
    const auto padded =
        roundedUp(size(ofmWidthM1), 2) * roundedUp(size(ofmHeightM1), 2) * roundedUp(size(ofmDepthM1), 8);

    Command kernel{.kind = Command::Kind::Kernel};
    std::uint64_t work = 0;
    if (code == opConv) {
        kernel.macs = outputs * window * size(ifmDepthM1);
        work = std::max(padded * window * roundedUp(size(ifmDepthM1), 8) / 220, registers[weightLengthInBytes] / 6);
    } else if (code == opDepthwise) {
        kernel.macs = outputs * window;
        work = padded * window / 28;
    } else if (code == opPool) {
        work = padded * window / 12;
    }
    kernel.cycles = 450 + std::max(work, padded / 3);
    return kernel;
}

/// When a wait for all but the last `outstanding` of the jobs that end at these times is over.
std::uint64_t endOfWait(const std::vector<std::uint64_t>& ends, std::size_t outstanding)
{
    return ends.size() > outstanding ? ends[ends.size() - 1 - outstanding] : 0;
}

std::uint32_t qreadAt(const Command& command, FrontEnd frontEnd, std::uint32_t streamBytes)
{
    const auto burst = frontEnd.fetchBufferBytes / 2;
    if (burst == 0)
        return command.offset;
    return std::min((command.offset / burst + 2) * burst, streamBytes);
}

} // namespace

std::vector<Command> walkCommands(std::string_view payload)
{
    const auto bytes = commandsIn(payload);
    std::vector<Command> commands;
    RegisterFile registers;
    for (std::uint32_t offset = 0;;) {
        const auto word = littleEndianAt(bytes, offset);
        const auto code = word & 0xC3FFU;
        const auto parameter = word >> 16U;
        const bool isLong = (code & hasPayload) != 0;
        Command command;
        if (code == opConv || code == opDepthwise || code == opPool || code == opElementwise)
            command = kernelOf(code, registers);
        else if (code == opDmaStart)
            command = {.kind = Command::Kind::Dma, .cycles = 120 + registers[dma0Length] / 4};
        else if (code == opDmaWait)
            command = {.kind = Command::Kind::DmaWait, .outstanding = parameter % 16};
        else if (code == opKernelWait)
            command = {.kind = Command::Kind::KernelWait, .outstanding = parameter % 16};
        else if (code == opStop)
            command = {.kind = Command::Kind::KernelWait};
        else
            registers[code] = isLong ? littleEndianAt(bytes, offset + 4) : parameter;
        command.offset = offset;
        commands.push_back(command);
        if (code == opStop)
            return commands;
        offset += isLong ? 8 : 4;
    }
}

Execution runCommands(const std::vector<Command>& commands, FrontEnd frontEnd, std::mt19937& random)
{
    constexpr std::uint64_t firmwareCycles = 7000;
    constexpr std::uint64_t cyclesPerCommand = 2;
    std::uniform_int_distribution<std::uint64_t> untilNextPoll(700, 1900);
    std::uniform_int_distribution<std::uint64_t> memoryDelay(0, 40);
    std::vector<std::uint64_t> kernelEnds;
    std::vector<std::uint64_t> transferEnds;
    std::uint64_t now = firmwareCycles;
    std::uint64_t nextPoll = now + untilNextPoll(random) / 4;
    Execution execution;
    for (const auto& command : commands) {
        now += cyclesPerCommand;
        if (command.kind == Command::Kind::Kernel) {
            now = std::max(now, endOfWait(kernelEnds, frontEnd.kernelsInFlight - 1));
            kernelEnds.push_back(std::max(now, endOfWait(kernelEnds, 0)) + command.cycles + memoryDelay(random));
        } else if (command.kind == Command::Kind::Dma) {
            transferEnds.push_back(std::max(now, endOfWait(transferEnds, 0)) + command.cycles);
        } else if (command.kind == Command::Kind::KernelWait) {
            now = std::max(now, endOfWait(kernelEnds, command.outstanding));
        } else if (command.kind == Command::Kind::DmaWait) {
            now = std::max(now, endOfWait(transferEnds, command.outstanding));
        }
        const auto qread = qreadAt(command, frontEnd, commands.back().offset + 4);
        for (; nextPoll < now; nextPoll += untilNextPoll(random)) {
            if (execution.polls.empty() || execution.polls.back().qread != qread)
                execution.polls.push_back({nextPoll, qread});
        }
    }
    execution.cycles = now + firmwareCycles / 10;
    return execution;
}

} // namespace npuscope::standin
