#include "core/accelerators/ethos/stream_graph.h"

#include <algorithm>

namespace npuscope {
namespace {

/// What is in memory. The slices of a concatenation interleave, so a write replaces only what has been read since.
class Memory {
public:
    static constexpr int constant = -1;

    /// The kernels whose output lies there.
    std::vector<int> read(const MemoryRange& range)
    {
        constexpr std::uint32_t weightsRegion = 0;
        if (range.region == weightsRegion)
            return {constant};
        std::vector<int> kernels;
        for (auto& written : m_written) {
            if (!written.range.overlaps(range))
                continue;
            written.isRead = true;
            if (std::ranges::count(kernels, written.kernel) == 0)
                kernels.push_back(written.kernel);
        }
        return kernels;
    }

    void write(const MemoryRange& range, const std::vector<int>& kernels)
    {
        constexpr std::size_t mostRemembered = 512;
        // The NPU fetches weights by their own registers, so no kernel is ever seen to read those.
        std::erase_if(m_written, [&](const Written& written) {
            return (written.isRead || written.kernel == constant) && written.range.overlaps(range);
        });
        for (const int kernel : kernels)
            m_written.push_back({range, kernel});
        if (m_written.size() > mostRemembered)
            m_written.erase(m_written.begin(), m_written.end() - mostRemembered);
    }

private:
    struct Written {
        MemoryRange range;
        int kernel = constant;
        bool isRead = false;
    };

    std::vector<Written> m_written;
};

} // namespace

std::vector<KernelLinks> linkKernels(const CommandStream& stream)
{
    std::vector<KernelLinks> links;
    Memory memory;
    for (const auto& operation : stream.operations) {
        if (operation.kind == OperationKind::Dma) {
            memory.write(operation.writes, memory.read(operation.reads[0]));
            continue;
        }
        KernelLinks own;
        for (const auto& range : operation.reads) {
            if (range.end == range.start)
                continue;
            const auto writers = memory.read(range);
            own.readsInput |= writers.empty();
            for (const int writer : writers) {
                if (writer == Memory::constant || std::ranges::count(own.producers, writer) > 0)
                    continue;
                own.producers.push_back(writer);
                links[writer].isRead = true;
            }
        }
        memory.write(operation.writes, {static_cast<int>(links.size())});
        links.push_back(std::move(own));
    }
    return links;
}

} // namespace npuscope
