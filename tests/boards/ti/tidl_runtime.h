#pragma once

#include <cstdint>

/// How the stand-ins for ONNX Runtime and TFLite drive the stand-in libvx_tidl_rt.so. A process has one model at a
/// time.
namespace npuscope::standin {

/// TI's layout. Times are CLOCK_MONOTONIC nanoseconds.
struct BenchmarkData {
    std::uint64_t runStart, runEnd;
    std::uint64_t readStart, readEnd;
    std::uint64_t writeStart, writeEnd;
    std::uint64_t copyInStart[128], copyInEnd[128];
    std::uint64_t processStart[128], processEnd[128];
    std::uint64_t copyOutStart[128], copyOutEnd[128];
    std::uint32_t subgraphCount;
};
static_assert(sizeof(BenchmarkData) == 6200);

enum class Opening : int { Ready, MissingFiles, RefusedByFirmware };

extern "C" {
Opening standInOpen(const char* folder, int debugLevel, int columnCount, bool isTflite);
void standInClose();
/// How many of the model's nodes the artifacts leave to the Arm cores.
int standInArmNodes();
/// The caller does the Arm's share of a run between these two, which is after the first subgraph.
void standInBeginRun();
void standInEndRun();
const BenchmarkData* standInLatestRun();
}

} // namespace npuscope::standin
