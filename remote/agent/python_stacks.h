#pragma once

#include "core/events/descriptor.h"
#include "remote/agent/python_code.h"

#include <array>
#include <optional>
#include <vector>

namespace npuscope::agent {

struct PythonFrame {
    const PythonCode* code = nullptr;
    std::int64_t line = 0;
};

struct PythonStack {
    std::int64_t thread = 0;
    /// Those with announced code, innermost first.
    std::vector<PythonFrame> frames;
};

/// Reads a running Python's stacks through /proc. The process is neither stopped nor signalled, so a stack can change
/// while it is read; one that does not hold together is read again.
class StackReader {
public:
    /// Throws Failure if the process's memory may not be read.
    explicit StackReader(std::int64_t process);

    /// Nothing once the process has ended or become another program.
    std::optional<std::vector<PythonStack>> read(const PythonProcess& process);

private:
    struct Walk {
        std::vector<PythonFrame> frames;
        std::uint64_t outermostCode = 0;
    };
    struct Page {
        std::uint64_t address = 0;
        std::array<char, 4096> bytes;
    };

    template <typename Number>
    std::optional<Number> numberAt(std::uint64_t address);
    std::optional<Walk> walk(const PythonProcess& process, std::uint64_t state);
    std::optional<PythonStack> readThread(const PythonProcess& process, std::uint64_t state);

    Descriptor m_memory;
    /// Read during one walk. Frames lie close together, so this saves most reads and sees them at one moment.
    std::vector<Page> m_pages;
    /// By thread. A walk that ends elsewhere than the last one has probably been cut short.
    std::map<std::int64_t, std::uint64_t> m_outermostCode;
};

} // namespace npuscope::agent
