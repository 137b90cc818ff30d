#pragma once

#include <cstdint>
#include <vector>

namespace npuscope::standin {

struct Poll {
    std::uint64_t cycles = 0;
    std::uint32_t qread = 0;
};

/// One run of a command stream on a made-up NPU.
struct Execution {
    std::uint64_t cycles = 0;
    /// Each poll that saw a change, without the last, as the firmware reports them.
    std::vector<Poll> polls;
};

} // namespace npuscope::standin
