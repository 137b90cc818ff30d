// Stands in for the load statistics in TI's libtivision_apps.so.
//   STAND_IN_SOC  j721e or am62a

#include "tests/boards/ti/board_state.h"
#include "tests/boards/ti/ddr_statistics.h"

#include <atomic>
#include <vector>

namespace {

using namespace npuscope::standin;

struct RemoteCore {
    std::string_view name;
    bool isEnabled = false;
};

struct CoreLoad {
    std::uint32_t total, hardwareInterrupts, softwareInterrupts;
};

struct AcceleratorUse {
    std::uint64_t totalUs, activeUs, pixels, internal;
};

constexpr std::array<std::string_view, 8> acceleratorNames{"  VISS", "  LDC ", "  BLNF", "  MSC0",
                                                           "  MSC1", "  DOF ", "  SDE ", "  GPU "};

std::atomic<int> users = 0;
/// Zero until the first reset.
std::atomic<std::uint64_t> c7xResetNs = 0;
std::atomic<std::uint64_t> acceleratorResetUs = 0;

bool isAm62a()
{
    return environment("STAND_IN_SOC") == "am62a";
}

void requireInit()
{
    require(users > 0, "appInit must come first");
}

RemoteCore coreOf(std::uint32_t id)
{
    static const std::vector<RemoteCore> am62a{{"mpu1_0", true}, {"mcu1_0", true}, {"c7x_1", true}};
    static const std::vector<RemoteCore> j721e{{"mpu1_0", true}, {"mcu1_0"},     {"mcu1_1"}, {"mcu2_0", true},
                                               {"mcu2_1", true}, {"mcu3_0"},     {"mcu3_1"}, {"c6x_1", true},
                                               {"c6x_2", true},  {"c7x_1", true}};
    requireInit();
    const auto& cores = isAm62a() ? am62a : j721e;
    return id < cores.size() ? cores[id] : RemoteCore{"invalid"};
}

std::uint32_t c7xLoad()
{
    if (c7xResetNs == 0)
        return c7x::sinceBootLoad;
    if (numberIn(busyUntilFile) > c7xResetNs)
        return c7x::inferenceLoad;
    return numberIn(demoPidFile) != 0 ? c7x::demoLoad : 0;
}

/// TI's firmware adds to both times only when a job ends: the job's length, and the time since the last end or reset.
AcceleratorUse useSinceReset(const c7x::Accelerator& unit)
{
    const std::uint64_t resetUs = acceleratorResetUs;
    const auto lastJob = monotonicNs() / 1000 / unit.framePeriodUs;
    const auto jobs = lastJob - resetUs / unit.framePeriodUs;
    const auto lastEndUs = jobs > 0 ? lastJob * unit.framePeriodUs : resetUs;
    return {lastEndUs - resetUs, jobs * unit.jobUs, jobs * c7x::pixelsInAFrame, lastEndUs};
}

} // namespace

extern "C" {

std::int32_t appInit()
{
    if (users++ == 0) {
        std::printf(
            "APP: Init ... !!!\nMEM: Init ... !!!\nMEM: Initialized DMA HEAP (fd=5) !!!\nMEM: Init ... Done !!!\n"
            "IPC: Init ... !!!\nIPC: Init ... Done !!!\nREMOTE_SERVICE: Init ... !!!\n"
            "REMOTE_SERVICE: Init ... Done !!!\nAPP: Init ... Done !!!\n"
            "   412.071455 s:  VX_ZONE_INIT:Enabled\n"
            // Start-up names the error zone too, although nothing is wrong.
            "   412.071467 s:  VX_ZONE_ERROR:Enabled\n"
            "   412.071472 s:  VX_ZONE_WARNING:Enabled\n"
            "   412.072310 s:  VX_ZONE_INIT:[tivxInitLocal:130] Initialization Done !!!\n");
    }
    return 0;
}

std::int32_t appDeInit()
{
    requireInit();
    if (--users == 0)
        std::printf("APP: Deinit ... !!!\nIPC: Deinit ... !!!\nMEM: Deinit ... !!!\nAPP: Deinit ... Done !!!\n");
    return 0;
}

const char* appIpcGetCpuName(std::uint32_t id)
{
    return coreOf(id).name.data();
}

std::uint32_t appIpcIsCpuEnabled(std::uint32_t id)
{
    return coreOf(id).isEnabled ? 1 : 0;
}

std::int32_t appPerfStatsCpuLoadGet(std::uint32_t id, CoreLoad* load)
{
    const auto core = coreOf(id);
    if (!core.isEnabled)
        return -1;
    const auto total = core.name == "c7x_1" ? c7xLoad() : c7x::otherCoreLoad;
    *load = {total, total / 50, total / 100};
    return 0;
}

std::int32_t appPerfStatsCpuLoadReset(std::uint32_t id)
{
    const auto core = coreOf(id);
    if (core.name == "c7x_1")
        c7xResetNs = monotonicNs();
    return core.isEnabled ? 0 : -1;
}

std::int32_t appPerfStatsHwaLoadResetAll()
{
    requireInit();
    acceleratorResetUs = monotonicNs() / 1000;
    return 0;
}

void appPerfStatsResetAll()
{
    appPerfStatsHwaLoadResetAll();
    c7xResetNs = monotonicNs();
}

std::int32_t appPerfStatsHwaStatsGet(std::uint32_t id, AcceleratorUse* uses)
{
    const auto core = coreOf(id);
    if (!core.isEnabled)
        return -1;
    for (std::size_t index = 0; index < acceleratorNames.size(); ++index) {
        uses[index] = {};
        for (const auto& unit : c7x::accelerators) {
            if (acceleratorNames[index].find(unit.name) != std::string_view::npos
                && core.name == (isAm62a() ? unit.am62aCore : unit.tda4vmCore))
                uses[index] = useSinceReset(unit);
        }
    }
    return 0;
}

const char* appPerfStatsGetHwaName(int index)
{
    requireInit();
    return static_cast<std::size_t>(index) < acceleratorNames.size() ? acceleratorNames[index].data() : "INVAL";
}

std::int32_t appPerfStatsDdrStatsGet(DdrStatistics* statistics)
{
    requireInit();
    *statistics = ddrStatistics;
    return 0;
}

} // extern "C"
