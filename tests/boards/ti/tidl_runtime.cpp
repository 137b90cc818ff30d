// Stands in for TI's libvx_tidl_rt.so and the C7x behind it. It takes as long as the layers' cycles would and prints
// what the real library prints, through the same buffered stdout. It computes nothing.
//   STAND_IN_FAULT  vx-error, abort or hang, in every run; no-memory, when a network is set up

#include "tests/boards/ti/tidl_runtime.h"

#include "tests/boards/ti/board_state.h"
#include "tests/boards/ti/cycle_table.h"

#include <fstream>
#include <memory>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

extern "C" std::int32_t appInit();
extern "C" std::int32_t appDeInit();

namespace npuscope::standin {
namespace {

struct OpenModel {
    TidlArtifacts artifacts;
    int debugLevel = 0;
    int columnCount = 0;
    bool hasDdrStatistics = false;
    bool hasCalledInit = false;
    std::uint64_t finishedRuns = 0;
    BenchmarkData latest{};
};

std::unique_ptr<OpenModel> model;

void waitUntil(std::uint64_t deadline)
{
    // A sleep overshoots by about this much.
    constexpr std::uint64_t spinNs = 150'000;
    for (auto now = monotonicNs(); now < deadline; now = monotonicNs()) {
        if (deadline - now > spinNs)
            usleep(static_cast<useconds_t>((deadline - now - spinNs) / 1000));
    }
}

void printVxError(const char* text)
{
    std::printf("%13.6f s:  VX_ZONE_ERROR:%s\n", static_cast<double>(monotonicNs()) / 1e9, text);
}

std::uint64_t ddrCounter(std::uint64_t bytesPerRun, std::uint64_t wrapRun)
{
    const auto first = c7x::ddrCounterRange - bytesPerRun * wrapRun + bytesPerRun / 2;
    return (first + bytesPerRun * model->finishedRuns) % c7x::ddrCounterRange;
}

void readDdrCounters(std::uint64_t& read, std::uint64_t& written)
{
    read = ddrCounter(c7x::inferenceReadBytes, c7x::readWrapRun);
    written = ddrCounter(c7x::inferenceWriteBytes, c7x::writeWrapRun);
}

void takeDdrStatistics(std::uint64_t& read, std::uint64_t& written)
{
    if (!model->hasDdrStatistics)
        return;
    waitUntil(monotonicNs() + c7x::ddrStatisticsNs / 2);
    readDdrCounters(read, written);
}

/// Written in place and at a fixed width, so that a sampler never finds the file empty.
void markBusyUntil(std::uint64_t time)
{
    const int file = open(onBoard(busyUntilFile).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    dprintf(file, "%020llu", static_cast<unsigned long long>(time));
    close(file);
}

void printTable(std::size_t index, std::uint64_t factor)
{
    const auto& subgraph = model->artifacts.subgraphs[index];
    auto& run = model->latest;
    const auto table = cycleTable(subgraph, model->columnCount, factor);
    std::printf("%s", table.c_str());
    std::ofstream(onBoard("/tmp/tidl_trace_" + subgraph.name + "_perf.csv")) << table;
    run.copyOutEnd[index] = monotonicNs() + c7x::copyOutNs;
    const auto microseconds = [&](const std::uint64_t* start, const std::uint64_t* end) {
        return static_cast<double>(end[index] - start[index]) / 1000;
    };
    std::printf("Sub Graph Stats %f %f %f \n", microseconds(run.copyInStart, run.copyInEnd),
                microseconds(run.processStart, run.processEnd), microseconds(run.copyOutStart, run.copyOutEnd));
    std::printf("*******  TIDL_subgraphRtInvoke done  ******** \n");
}

/// Reports the planned times and not the measured ones, which a busy computer would blur.
void runSubgraph(std::size_t index)
{
    const auto factor = model->finishedRuns == 0 ? c7x::firstRunFactor : 1;
    auto& run = model->latest;
    run.copyInStart[index] = monotonicNs();
    if (model->debugLevel >= 1)
        std::printf("*******   In TIDL_subgraphRtInvoke  ******** \n");
    const auto hertz = numberIn(clockFile);
    const auto cycles = subgraphCycles(model->artifacts.subgraphs[index], factor);
    run.copyInEnd[index] = run.processStart[index] = run.copyInStart[index] + c7x::copyInNs;
    run.processEnd[index] = run.processStart[index] + cycles * 1'000'000'000 / (hertz ? hertz : c7x::tda4vmHz);
    run.copyOutStart[index] = run.processEnd[index];
    run.copyOutEnd[index] = run.copyOutStart[index] + c7x::copyOutNs;
    markBusyUntil(run.processEnd[index]);
    if (model->debugLevel >= 1) {
        waitUntil(run.processEnd[index]);
        printTable(index, factor);
    }
    waitUntil(run.copyOutEnd[index]);
}

void injectFault()
{
    const auto fault = environment("STAND_IN_FAULT");
    if (fault == "vx-error")
        printVxError("[ownContextSendCmd:875] Command ack message returned failure cmd_status: -1");
    if (fault == "abort")
        std::abort();
    if (fault == "hang") {
        for (;;)
            pause();
    }
}

void printPartitioning(const TidlArtifacts& artifacts, const std::string& folder, bool isTflite)
{
    if (!artifacts.hasAllowedNodes) {
        std::printf("\n******** WARNING ******* : Could not open %s/allowedNode.txt for reading... Entire model will "
                    "run on ARM without any delegation to TIDL !\n",
                    folder.c_str());
    }
    const long count = artifacts.hasAllowedNodes ? static_cast<long>(artifacts.subgraphs.size()) : 1;
    std::printf(isTflite ? "\n Number of subgraphs:%ld , %d nodes delegated out of %d nodes \n \n"
                         : "Final number of subgraphs created are : %ld, - Offloaded Nodes - %d, Total Nodes - %d \n",
                count, artifacts.offloadedNodes, artifacts.totalNodes);
}

Opening loadNetwork(const std::string& stem)
{
    const auto path = stem + "_tidl_net.bin";
    std::ifstream network(path, std::ios::binary);
    if (!network) {
        std::printf("Invoke  : ERROR: Unable to open network file %s \n", path.c_str());
        return Opening::MissingFiles;
    }
    if (const auto io = stem + "_tidl_io_1.bin"; !std::ifstream(io)) {
        std::printf("Invoke  : ERROR: Unable to open IO config file %s \n", io.c_str());
        // As after a refusal, ONNX Runtime fails to create the subgraph's state and TFLite carries on.
        return Opening::RefusedByFirmware;
    }
    if (!model->hasCalledInit && !std::getenv("SKIP_TIOVX_INIT"))
        model->hasCalledInit = appInit() == 0;
    std::uint32_t stamp = 0;
    network.read(reinterpret_cast<char*>(&stamp), sizeof stamp);
    if (stamp == c7x::firmwareStamp && environment("STAND_IN_FAULT") != "no-memory")
        return Opening::Ready;
    // The line that names both versions goes to the C7x's own log, not here.
    printVxError("[ownNodeKernelInit:584] Target kernel, TIVX_CMD_NODE_CREATE failed for node TIDLNode");
    printVxError("[vxVerifyGraph:2059] Node kernel init failed");
    if (environment("TIDL_RT_DEBUG", "0") != "0")
        std::printf("TIDL_RT_OVX: ERROR: Verify OpenVX graph failed\n");
    return Opening::RefusedByFirmware;
}

} // namespace

Opening standInOpen(const char* folder, int debugLevel, int columnCount, bool isTflite)
{
    require(!model, "TIDL keeps its options per process, so it can have only one model open");
    require(debugLevel <= 1, "a debug_level above 1 inflates the cycles");
    if (struct stat status{}; stat(folder, &status) != 0 || !S_ISDIR(status.st_mode)) {
        std::printf("ERROR : artifacts_folder not a directory");
        return Opening::MissingFiles;
    }
    model = std::make_unique<OpenModel>(OpenModel{.artifacts = readArtifacts(folder),
                                                  .debugLevel = debugLevel,
                                                  .columnCount = columnCount,
                                                  .hasDdrStatistics = environment("TIDL_RT_DDR_STATS") != "0"});
    printPartitioning(model->artifacts, folder, isTflite);
    for (const auto& subgraph : model->artifacts.subgraphs) {
        if (const auto opening = loadNetwork(folder + ("/" + subgraph.name)); opening != Opening::Ready) {
            standInClose();
            return opening;
        }
    }
    return Opening::Ready;
}

void standInClose()
{
    if (model && model->hasCalledInit)
        appDeInit();
    model.reset();
}

int standInArmNodes()
{
    return model->artifacts.totalNodes - model->artifacts.offloadedNodes;
}

void standInBeginRun()
{
    auto& run = model->latest;
    run.subgraphCount = static_cast<std::uint32_t>(model->artifacts.subgraphs.size());
    injectFault();
    takeDdrStatistics(run.readStart, run.writeStart);
    run.runStart = monotonicNs();
    if (run.subgraphCount > 0)
        runSubgraph(0);
}

void standInEndRun()
{
    auto& run = model->latest;
    for (std::size_t index = 1; index < run.subgraphCount; ++index)
        runSubgraph(index);
    run.runEnd = monotonicNs();
    ++model->finishedRuns;
    takeDdrStatistics(run.readEnd, run.writeEnd);
}

const BenchmarkData* standInLatestRun()
{
    return &model->latest;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::int32_t TIDLRT_getDdrStats(std::uint64_t* read, std::uint64_t* written)
{
    require(model != nullptr, "TIDLRT_getDdrStats needs a session");
    readDdrCounters(*read, *written);
    return 0;
}

} // namespace npuscope::standin
