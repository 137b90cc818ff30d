#include "core/accelerators/ethos/command_stream.h"

#include "core/events/failure.h"
#include "core/run/finding_ids.h"

#include <array>
#include <cstring>
#include <map>

namespace npuscope {
namespace {

constexpr std::size_t wordBytes = 4;

/// Ids of the driver actions ahead of the commands.
enum Action : std::uint32_t { configurationAction = 1, streamAction = 2, paddingAction = 5 };

/// Codes of one-word commands. Those from 0x100 set the register of that number.
enum ShortCommand : std::uint32_t {
    stopCommand = 0x000,
    convolutionCommand = 0x002,
    depthwiseCommand = 0x003,
    poolCommand = 0x005,
    elementwiseCommand = 0x006,
    dmaStartCommand = 0x010,
    dmaWaitCommand = 0x011,
    kernelWaitCommand = 0x012,
    inputDepthLessOne = 0x104,
    inputPrecision = 0x105,
    inputTileWidthLessOne = 0x10A,
    inputRegion = 0x10F,
    outputWidthLessOne = 0x111,
    outputHeightLessOne = 0x112,
    outputDepthLessOne = 0x113,
    outputPrecision = 0x114,
    outputTileWidthLessOne = 0x11A,
    outputRegion = 0x11F,
    kernelWidthLessOne = 0x120,
    kernelHeightLessOne = 0x121,
    kernelStride = 0x122,
    weightRegion = 0x128,
    dmaSourceRegion = 0x130,
    dmaDestinationRegion = 0x131,
    secondInputBroadcast = 0x180,
    secondInputPrecision = 0x185,
    secondInputTileWidthLessOne = 0x18A,
    secondInputRegion = 0x18F,
};

/// Codes of two-word commands.
enum LongCommand : std::uint32_t {
    inputBase = 0x000,
    outputBase = 0x010,
    weightBase = 0x020,
    weightLength = 0x021,
    dmaSource = 0x030,
    dmaDestination = 0x031,
    dmaLength = 0x032,
    secondInputBase = 0x080,
};

/// Where a feature map is described. The tile's height follows its width, and the strides of x, y and each brick of 16
/// channels are 4, 5 and 6 after the base.
struct MapRegisters {
    ShortCommand region;
    ShortCommand precision;
    ShortCommand tileWidthLessOne;
    LongCommand base;
};

constexpr MapRegisters inputMap{inputRegion, inputPrecision, inputTileWidthLessOne, inputBase};
constexpr MapRegisters secondInputMap{secondInputRegion, secondInputPrecision, secondInputTileWidthLessOne,
                                      secondInputBase};
constexpr MapRegisters outputMap{outputRegion, outputPrecision, outputTileWidthLessOne, outputBase};

constexpr std::array<std::string_view, 3> poolTypes{"MAX_POOL", "AVERAGE_POOL", "REDUCE_SUM"};
constexpr std::array<std::string_view, 10> elementwiseTypes{"MUL",        "ADD", "SUB", "MIN",         "MAX",
                                                            "LEAKY_RELU", "ABS", "CLZ", "SHIFT_RIGHT", "SHIFT_LEFT"};

std::uint32_t bits(std::uint32_t word, unsigned first, unsigned count)
{
    return word >> first & ((1U << count) - 1);
}

BadInput badStream(const std::string& what)
{
    return {"bad-command-stream", "The model's NPU command stream " + what + ".",
            "Compile the original model again with Vela."};
}

std::uint32_t wordAt(std::string_view bytes, std::size_t index)
{
    if ((index + 1) * wordBytes > bytes.size())
        throw badStream("is cut off");
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[index * wordBytes], wordBytes);
    return word;
}

struct Payload {
    NpuConfig config;
    std::string_view commands;
};

Payload splitPayload(std::string_view bytes)
{
    if (!bytes.starts_with("COP1"))
        throw badStream("is not in the COP1 format that the Ethos-U's driver takes");
    Payload payload;
    for (std::size_t index = 1;; ++index) {
        const auto action = wordAt(bytes, index);
        if (bits(action, 0, 8) == configurationAction) {
            const auto config = wordAt(bytes, index + 1);
            constexpr std::array products{"U55", "U65", "U85"};
            const auto product = bits(config, 28, 4);
            payload.config = {product < products.size() ? products[product] : "U?", 1 << bits(config, 0, 4)};
            index += 2;
        } else if (bits(action, 0, 8) == streamAction) {
            const std::size_t size = (bits(action, 16, 16) | bits(action, 8, 8) << 16U) * wordBytes;
            payload.commands = bytes.substr((index + 1) * wordBytes, size);
            if (payload.commands.size() != size)
                throw badStream("is cut off: " + std::to_string(payload.commands.size()) + " of its "
                                + std::to_string(size) + " bytes are there");
            return payload;
        } else if (bits(action, 0, 8) != paddingAction) {
            throw badStream("has a header that cannot be read");
        }
    }
}

/// Vela leaves out every register that keeps its value, so an operation is known only from all that came before.
class Registers {
public:
    void setShort(std::uint32_t code, std::uint32_t value) { m_short[code] = value; }
    void setLong(std::uint32_t code, std::uint32_t value) { m_long[code] = value; }

    NpuOperation dma()
    {
        const std::int64_t bytes = m_long[dmaLength];
        if (m_short[dmaDestinationRegion] == sramRegion)
            m_unusedPrefetches[m_long[dmaDestination]] = inDdr(dmaSourceRegion, bytes);
        return {.kind = OperationKind::Dma,
                .type = "DMA",
                .bytes = bytes,
                .ddrBytes = inDdr(dmaSourceRegion, bytes) + inDdr(dmaDestinationRegion, bytes),
                .reads = {dmaRange(dmaSourceRegion, dmaSource)},
                .writes = dmaRange(dmaDestinationRegion, dmaDestination)};
    }

    NpuOperation elementwise(std::uint32_t mode) const
    {
        auto operation = withOutput(OperationKind::Elementwise,
                                    mode < elementwiseTypes.size() ? elementwiseTypes[mode] : "ELEMENTWISE");
        const bool unary = operation.type == "LEAKY_RELU" || operation.type == "ABS" || operation.type == "CLZ";
        // Bits 0 to 2 broadcast a dimension and bit 7 makes the second input a scalar.
        const bool smallSecondInput = (m_short[secondInputBroadcast] & 0x87U) != 0;
        const auto inputBytes = outputElements(operation) * inputElementBytes();
        operation.ddrBytes +=
            inDdr(inputRegion, inputBytes) + (unary || smallSecondInput ? 0 : inDdr(secondInputRegion, inputBytes));
        if (!unary && bits(m_short[secondInputBroadcast], 7, 1) == 0)
            operation.reads[1] =
                rangeOf(secondInputMap, bits(m_short[secondInputBroadcast], 2, 1) != 0 ? 1 : operation.depth);
        return operation;
    }

    NpuOperation windowed(OperationKind kind, std::string_view type)
    {
        auto operation = withOutput(kind, type);
        const auto stride = m_short[kernelStride];
        const auto strideX = 1 + (bits(stride, 0, 1) | bits(stride, 6, 3) << 1U);
        const auto strideY = 1 + (bits(stride, 1, 1) | bits(stride, 9, 3) << 1U);
        operation.stride = static_cast<int>(std::max(strideX, strideY));
        operation.kernelWidth = static_cast<int>(m_short[kernelWidthLessOne] / (1 + bits(stride, 3, 1)) + 1);
        operation.kernelHeight = static_cast<int>(m_short[kernelHeightLessOne] / (1 + bits(stride, 4, 1)) + 1);
        const double pixels = static_cast<double>(operation.height) * operation.width;
        operation.ddrBytes +=
            inDdr(inputRegion, bounded(pixels * strideX * strideY * operation.inputDepth) * inputElementBytes());
        if (kind != OperationKind::Pooling) {
            const double taps = static_cast<double>(operation.kernelHeight) * operation.kernelWidth;
            operation.macs = bounded(pixels * operation.depth * taps
                                     * (kind == OperationKind::Convolution ? operation.inputDepth : 1));
            operation.bytes = m_long[weightLength];
            operation.ddrBytes += inDdr(weightRegion, operation.bytes);
            operation.prefetchedBytes = m_short[weightRegion] == sramRegion ? takePrefetch(m_long[weightBase]) : 0;
        }
        return operation;
    }

private:
    static constexpr std::uint32_t sramRegion = 2;

    std::int64_t takePrefetch(std::uint32_t address)
    {
        const auto next = m_unusedPrefetches.upper_bound(address);
        if (next == m_unusedPrefetches.begin() || address - std::prev(next)->first >= std::prev(next)->second)
            return 0;
        return m_unusedPrefetches.extract(std::prev(next)).mapped();
    }

    /// Keeps the sums over a damaged stream within 64 bits.
    static std::int64_t bounded(double count) { return static_cast<std::int64_t>(std::min(count, 1e11)); }

    static std::int64_t outputElements(const NpuOperation& operation)
    {
        return bounded(static_cast<double>(operation.height) * operation.width * operation.depth);
    }

    std::int64_t inputElementBytes() const { return std::int64_t{1} << bits(m_short[inputPrecision], 2, 2); }

    /// Regions 0 (weights) and 1 (arena) are in DDR; 2 is the SRAM cache, and higher ones are inside the NPU.
    std::int64_t inDdr(ShortCommand region, std::int64_t bytes) const
    {
        return m_short[region] < sramRegion ? bytes : 0;
    }

    NpuOperation withOutput(OperationKind kind, std::string_view type) const
    {
        const auto size = [&](ShortCommand lessOne) { return static_cast<int>(m_short[lessOne]) + 1; };
        NpuOperation operation{.kind = kind,
                               .type = type,
                               .height = size(outputHeightLessOne),
                               .width = size(outputWidthLessOne),
                               .depth = size(outputDepthLessOne),
                               .inputDepth = size(inputDepthLessOne)};
        operation.ddrBytes = inDdr(outputRegion, outputElements(operation) << bits(m_short[outputPrecision], 1, 2));
        operation.reads[0] = rangeOf(inputMap, operation.inputDepth);
        operation.writes = rangeOf(outputMap, operation.depth);
        return operation;
    }

    /// Bit 6 of the precision is set for a map that is stored in bricks.
    MemoryRange rangeOf(const MapRegisters& map, int depth) const
    {
        constexpr std::uint64_t brick = 16;
        const auto precision = m_short[map.precision];
        const std::uint64_t element = std::uint64_t{1} << bits(precision, map.base == outputBase ? 1 : 2, 2);
        const bool isInBricks = bits(precision, 6, 1) != 0;
        const auto lastChannel = static_cast<std::uint64_t>(depth - 1);
        const auto last = std::uint64_t{m_short[map.tileWidthLessOne + 1]} * m_long[map.base + 5]
            + m_short[map.tileWidthLessOne] * (isInBricks ? brick * element : m_long[map.base + 4])
            + lastChannel / brick * (isInBricks ? m_long[map.base + 6] : brick * element)
            + lastChannel % brick * element;
        return {m_short[map.region], m_long[map.base], m_long[map.base] + last + element};
    }

    MemoryRange dmaRange(ShortCommand region, LongCommand address) const
    {
        return {m_short[region], m_long[address], std::uint64_t{m_long[address]} + m_long[dmaLength]};
    }

    std::array<std::uint32_t, 1024> m_short{};
    std::array<std::uint32_t, 1024> m_long{};
    /// Bytes by their address in SRAM.
    std::map<std::uint32_t, std::int64_t> m_unusedPrefetches;
};

} // namespace

std::string NpuConfig::name() const
{
    return "ethos-u" + product.substr(std::min<std::size_t>(1, product.size())) + "-" + std::to_string(macsPerCycle);
}

std::string NpuOperation::describe() const
{
    using std::to_string;
    if (kind == OperationKind::Dma)
        return to_string(bytes) + " bytes";
    auto output = to_string(height) + "×" + to_string(width) + "×" + to_string(depth);
    if (kind == OperationKind::Elementwise)
        return output;
    return to_string(kernelHeight) + "×" + to_string(kernelWidth) + (stride > 1 ? " /" + to_string(stride) : "") + " → "
        + output;
}

std::int64_t CommandStream::macs() const
{
    std::int64_t total = 0;
    for (const auto& operation : operations)
        total += operation.macs;
    return total;
}

std::vector<NpuOperation> CommandStream::kernels() const
{
    auto list = operations;
    std::erase_if(list, [](const NpuOperation& operation) { return operation.kind == OperationKind::Dma; });
    return list;
}

NpuConfig readNpuConfig(std::string_view payload)
{
    return splitPayload(payload).config;
}

CommandStream decodeCommandStream(std::string_view payload)
{
    const auto [config, commands] = splitPayload(payload);
    if (config.product != "U55" && config.product != "U65")
        throw BadInput(finding::commandsNotDecoded,
                       "npuscope does not decode the commands of an " + config.name() + ".",
                       "For MACs and layers, open the folder in which Vela wrote its summary and per-layer file.");

    CommandStream stream{.config = config, .words = static_cast<std::uint32_t>(commands.size() / wordBytes)};
    Registers registers;
    for (std::uint32_t index = 0; index < stream.words; ++index) {
        const auto word = wordAt(commands, index);
        const auto code = bits(word, 0, 10);
        const auto parameter = bits(word, 16, 16);
        const auto offset = static_cast<std::uint32_t>(index * wordBytes);
        const auto issue = [&](NpuOperation operation) {
            operation.offset = offset;
            stream.operations.push_back(operation);
        };
        if (bits(word, 14, 1) != 0) {
            registers.setLong(code, wordAt(commands, ++index));
            continue;
        }
        switch (code) {
        case convolutionCommand:
            issue(registers.windowed(OperationKind::Convolution, "CONV"));
            break;
        case depthwiseCommand:
            issue(registers.windowed(OperationKind::Depthwise, "DEPTHWISE"));
            break;
        case poolCommand:
            issue(registers.windowed(OperationKind::Pooling,
                                     parameter < poolTypes.size() ? poolTypes[parameter] : "POOL"));
            break;
        case elementwiseCommand:
            issue(registers.elementwise(parameter));
            break;
        case dmaStartCommand:
            issue(registers.dma());
            break;
        case dmaWaitCommand:
            stream.waits.push_back({offset, -1});
            break;
        case kernelWaitCommand:
            stream.waits.push_back({offset, static_cast<int>(bits(parameter, 0, 4))});
            break;
        case stopCommand:
            stream.waits.push_back({offset, 0});
            return stream;
        default:
            registers.setShort(code, parameter);
        }
    }
    throw badStream("is cut off: it ends without a STOP command");
}

} // namespace npuscope
