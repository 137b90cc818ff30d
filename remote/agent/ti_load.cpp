#include "remote/agent/ti_load.h"

#include "remote/agent/facts.h"
#include "remote/agent/library.h"

#include <algorithm>
#include <array>
#include <unistd.h>

namespace npuscope::agent {
namespace {

/// Records differ in size between SoCs and SDKs, so each call gets zeroed room for far more.
template <typename Word>
using Record = std::array<Word, 256>;
constexpr std::uint32_t mostCores = 64;
constexpr int mostAccelerators = 32;

} // namespace

TiLoad::TiLoad(const Json& request)
{
    // TI's code maps /dev/mem without checking that it could.
    const bool mayMapMemory = access(locate("/dev/mem").c_str(), R_OK | W_OK) == 0 || errno == ENOENT;
    if (void* utilities =
            mayMapMemory && request.has("ddr_library") ? openLibrary(request["ddr_library"].text()) : nullptr;
        !find(utilities, "perfStatsDdrStatsGet", m_ddr) || !find(utilities, "perfStatsResetDdrLoadCalcAll", m_resetDdr))
        m_ddr = nullptr;

    void* library = mayMapMemory && request.has("library") ? openLibrary(request["library"].text()) : nullptr;
    std::int32_t (*init)() = nullptr;
    const char* (*coreName)(std::uint32_t) = nullptr;
    std::uint32_t (*isEnabled)(std::uint32_t) = nullptr;
    if (find(library, "appInit", init) && find(library, "appIpcGetCpuName", coreName)
        && find(library, "appIpcIsCpuEnabled", isEnabled) && init() == 0) {
        find(library, "appDeInit", m_deinit);
        find(library, "appPerfStatsDdrStatsGet", m_remoteDdr);
        find(library, "appPerfStatsResetAll", m_resetAll);
        const bool hasCores = find(library, "appPerfStatsCpuLoadGet", m_coreLoad)
            && find(library, "appPerfStatsCpuLoadReset", m_resetCoreLoad);
        const bool hasAccelerators = find(library, "appPerfStatsHwaStatsGet", m_acceleratorLoads)
            && find(library, "appPerfStatsHwaLoadResetAll", m_resetAcceleratorLoads)
            && find(library, "appPerfStatsGetHwaName", m_acceleratorName);
        const auto wanted = request["accelerator_cores"].texts();
        for (std::uint32_t id = 0; id < mostCores && std::string_view(coreName(id)) != "invalid"; ++id) {
            const std::string name = coreName(id);
            if (hasCores && name.starts_with("c7x") && isEnabled(id) != 0)
                m_dsps.push_back({id, name});
            if (hasAccelerators && std::ranges::count(wanted, name) > 0 && isEnabled(id) != 0)
                m_acceleratorCores.push_back(id);
        }
    }
    restart();
}

TiLoad::~TiLoad()
{
    if (m_deinit)
        m_deinit();
}

void TiLoad::addTo(Json& sample)
{
    Json cores;
    for (const auto& [id, name] : m_dsps) {
        if (Record<std::uint32_t> load{}; m_coreLoad(id, load.data()) == 0)
            cores.set(name, load[0]);
    }
    for (const auto& [key, value] :
         {std::pair{"cores", cores}, {"accelerators", readAccelerators()}, {"ddr", readDdr()}}) {
        if (!value.isNull())
            sample.set(key, value);
    }
    restart();
}

/// The firmware's own total ends with the last job, and is 0 without one, so it would leave out idle time.
Json TiLoad::readAccelerators() const
{
    Json loads;
    for (const auto core : m_acceleratorCores) {
        Record<std::uint64_t> record{};
        if (m_acceleratorLoads(core, record.data()) != 0)
            continue;
        const auto elapsed = std::chrono::steady_clock::now() - m_acceleratorsResetAt;
        const auto microseconds = std::chrono::duration_cast<std::chrono::microseconds>(elapsed).count();
        for (int index = 0; index < mostAccelerators; ++index) {
            const std::string_view name = m_acceleratorName(index);
            const auto active = record[4 * index + 1];
            // Every core lists every unit, and only the one that drives it has counted anything.
            if (!name.starts_with("INVAL") && (active > 0 || !loads.has(name)))
                loads.set(name, Json::Array{active, microseconds});
        }
    }
    return loads;
}

/// The controller's own counters are preferred; stock firmware may no longer fill the remote ones.
Json TiLoad::readDdr() const
{
    Record<std::uint32_t> remote{};
    const std::uint32_t* stats = nullptr;
    if (m_ddr)
        stats = m_ddr();
    else if (m_remoteDdr && m_remoteDdr(remote.data()) == 0)
        stats = remote.data();
    return stats && stats[0] + stats[1] > 0 ? Json(Json::Array{stats[0], stats[1]}) : Json();
}

void TiLoad::restart()
{
    if (m_ddr)
        m_resetDdr();
    else if (m_resetAll)
        m_resetAll();
    for (const auto& core : m_dsps)
        m_resetCoreLoad(core.id);
    if (!m_acceleratorCores.empty())
        m_resetAcceleratorLoads();
    m_acceleratorsResetAt = std::chrono::steady_clock::now();
}

} // namespace npuscope::agent
