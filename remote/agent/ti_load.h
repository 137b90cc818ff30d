#pragma once

#include "core/events/json.h"

#include <chrono>

namespace npuscope::agent {

/// The loads that TI's firmware keeps, through the functions that its perf_stats tool uses.
class TiLoad {
public:
    /// `request` has `library`, `ddr_library` and `accelerator_cores`. What is missing is left out of the samples.
    explicit TiLoad(const Json& request);
    TiLoad(const TiLoad&) = delete;
    TiLoad& operator=(const TiLoad&) = delete;
    ~TiLoad();

    /// Adds `cores` (0.01 %), `accelerators` ([active, elapsed] µs) and `ddr` ([read, write] MB/s), all since the
    /// last call.
    void addTo(Json& sample);

private:
    struct Core {
        std::uint32_t id;
        std::string name;
    };

    Json readAccelerators() const;
    Json readDdr() const;
    void restart();

    std::vector<Core> m_dsps;
    std::vector<std::uint32_t> m_acceleratorCores;
    std::chrono::steady_clock::time_point m_acceleratorsResetAt;
    std::int32_t (*m_deinit)() = nullptr;
    std::int32_t (*m_coreLoad)(std::uint32_t core, void* load) = nullptr;
    std::int32_t (*m_resetCoreLoad)(std::uint32_t core) = nullptr;
    std::int32_t (*m_acceleratorLoads)(std::uint32_t core, void* loads) = nullptr;
    std::int32_t (*m_resetAcceleratorLoads)() = nullptr;
    const char* (*m_acceleratorName)(int index) = nullptr;
    std::int32_t (*m_remoteDdr)(void* stats) = nullptr;
    void (*m_resetAll)() = nullptr;
    const std::uint32_t* (*m_ddr)() = nullptr;
    void (*m_resetDdr)() = nullptr;
};

} // namespace npuscope::agent
