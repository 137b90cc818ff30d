#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace npuscope::standin {

/// CLOCK_MONOTONIC nanoseconds.
struct TimeSpan {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

struct ProfiledRun {
    TimeSpan whole;
    /// When the real ONNX Runtime began its part.
    std::uint64_t armStart = 0;
    std::vector<TimeSpan> subgraphs;
};

/// Turns the real ONNX Runtime's profile into TI's: a node per subgraph, and at most `armNodes` of the real ones.
void rewriteProfile(const std::string& path, const std::vector<ProfiledRun>& runs, std::uint64_t originNs,
                    int armNodes);

} // namespace npuscope::standin
