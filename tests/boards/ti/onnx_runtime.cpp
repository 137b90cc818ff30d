// Stands in for TI's libonnxruntime.so. The real ONNX Runtime does the work; a session with the TIDL provider also runs
// its artifacts on the stand-in C7x. The build sets STAND_IN_REAL_LIBRARY, STAND_IN_API_VERSION and STAND_IN_COLUMNS.

#include "tests/boards/ti/onnx_runtime.h"

#include "tests/boards/ti/board_state.h"
#include "tests/boards/ti/onnx_profile.h"

#include <algorithm>
#include <map>

#include <dlfcn.h>

namespace npuscope::standin {
namespace {

using Status = void*;

struct ApiBase {
    void* const* (*getApi)(std::uint32_t);
    const char* (*getVersionString)();
};

enum Slot {
    CreateStatus = 0,
    CreateSession = 7,
    CreateSessionFromArray = 8,
    Run = 9,
    ReleaseSession = 95,
    ReleaseSessionOptions = 100,
    SessionEndProfiling = 110
};

/// The size of the table in version 15.
constexpr std::size_t slotCount = 255;

struct TidlSession {
    const void* handle = nullptr;
    std::uint64_t createdNs = 0;
    std::vector<ProfiledRun> runs;
};

std::map<const void*, ProviderOptions> providers;
TidlSession tidlSession;

void* load(const std::string& path)
{
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    require(library != nullptr, library ? "" : dlerror());
    return library;
}

void* const* realApi()
{
    static void* const* const table =
        reinterpret_cast<const ApiBase* (*)()>(dlsym(load(STAND_IN_REAL_LIBRARY), "OrtGetApiBase"))()->getApi(15);
    return table;
}

template <typename Result = Status, typename... Arguments>
Result forward(Slot slot, Arguments... arguments)
{
    return reinterpret_cast<Result (*)(Arguments...)>(realApi()[slot])(arguments...);
}

struct TidlLibrary {
    void* handle = load(onBoard("/usr/lib/libvx_tidl_rt.so"));

    template <typename Function>
    Function* find(const char* name) const
    {
        return reinterpret_cast<Function*>(dlsym(handle, name));
    }

    decltype(standInOpen)* open = find<decltype(standInOpen)>("standInOpen");
    decltype(standInClose)* close = find<decltype(standInClose)>("standInClose");
    decltype(standInArmNodes)* armNodes = find<decltype(standInArmNodes)>("standInArmNodes");
    decltype(standInBeginRun)* beginRun = find<decltype(standInBeginRun)>("standInBeginRun");
    decltype(standInEndRun)* endRun = find<decltype(standInEndRun)>("standInEndRun");
    decltype(standInLatestRun)* latestRun = find<decltype(standInLatestRun)>("standInLatestRun");
};

const TidlLibrary& tidl()
{
    static const TidlLibrary library;
    return library;
}

template <Slot Creator, typename... Source>
Status createSession(const void* env, Source... source, const void* options, void** session)
{
    const auto createdNs = monotonicNs();
    Status status = forward(Creator, env, source..., options, session);
    const auto provider = providers.find(options);
    if (status || provider == providers.end())
        return status;
    std::printf("libtidl_onnxrt_EP loaded %p \n", load(onBoard("/usr/lib/libtidl_onnxrt_EP.so")));
    const auto& chosen = provider->second;
    if (tidl().open(chosen.artifactsFolder.c_str(), chosen.debugLevel, STAND_IN_COLUMNS, false) != Opening::Ready) {
        forward<void>(ReleaseSession, *session);
        *session = nullptr;
        constexpr int ortFail = 1;
        return forward(CreateStatus, ortFail, "Create state function failed. Return value:-1");
    }
    tidlSession = {.handle = *session, .createdNs = createdNs};
    return nullptr;
}

Status run(void* session, const void* options, const void* inputNames, const void* inputs, std::size_t inputCount,
           const void* outputNames, std::size_t outputCount, void* outputs)
{
    const auto runOnArm = [&] {
        return forward(Run, session, options, inputNames, inputs, inputCount, outputNames, outputCount, outputs);
    };
    if (session != tidlSession.handle)
        return runOnArm();
    tidl().beginRun();
    const auto armStart = monotonicNs();
    Status status = runOnArm();
    tidl().endRun();

    const auto& latest = *tidl().latestRun();
    ProfiledRun record{.whole = {latest.runStart, latest.runEnd}, .armStart = armStart};
    for (std::uint32_t index = 0; index < latest.subgraphCount; ++index)
        record.subgraphs.push_back({latest.copyInStart[index], latest.copyOutEnd[index]});
    tidlSession.runs.push_back(std::move(record));
    return status;
}

Status endProfiling(void* session, void* allocator, char** path)
{
    Status status = forward(SessionEndProfiling, session, allocator, path);
    if (!status && session == tidlSession.handle && **path != '\0' && tidl().latestRun()->subgraphCount > 0)
        rewriteProfile(*path, tidlSession.runs, tidlSession.createdNs, tidl().armNodes());
    return status;
}

void releaseSession(void* session)
{
    if (session && session == tidlSession.handle) {
        tidl().close();
        tidlSession = {};
    }
    forward<void>(ReleaseSession, session);
}

void releaseSessionOptions(void* options)
{
    providers.erase(options);
    forward<void>(ReleaseSessionOptions, options);
}

void* const* getApi(std::uint32_t version)
{
    static const auto table = [] {
        std::array<void*, slotCount> slots{};
        std::copy_n(realApi(), slotCount, slots.begin());
        slots[CreateSession] = reinterpret_cast<void*>(&createSession<CreateSession, const char*>);
        slots[CreateSessionFromArray] =
            reinterpret_cast<void*>(&createSession<CreateSessionFromArray, const void*, std::size_t>);
        slots[Run] = reinterpret_cast<void*>(&run);
        slots[ReleaseSession] = reinterpret_cast<void*>(&releaseSession);
        slots[ReleaseSessionOptions] = reinterpret_cast<void*>(&releaseSessionOptions);
        slots[SessionEndProfiling] = reinterpret_cast<void*>(&endProfiling);
        return slots;
    }();
    return version >= 1 && version <= STAND_IN_API_VERSION ? table.data() : nullptr;
}

const char* getVersionString()
{
    static const std::string version = "1." + std::to_string(STAND_IN_API_VERSION) + ".0";
    return version.c_str();
}

} // namespace

void attachProvider(const void* sessionOptions, const ProviderOptions& options)
{
    require(sessionOptions != nullptr, "the provider needs session options");
    require(options.core == 1, "core_number must be 1 on a SoC with one C7x");
    require(options.priority >= 0 && options.priority <= 7, "priority must be 0 to 7");
    require(options.debugLevel >= 0, "debug_level must not be negative");
    require(!options.artifactsFolder.empty(), "artifacts_folder is required");
    providers[sessionOptions] = options;
}

BenchmarkData latestRunOf(const void* session)
{
    return session && session == tidlSession.handle ? *tidl().latestRun() : BenchmarkData{};
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const void* OrtGetApiBase()
{
    static const ApiBase base{getApi, getVersionString};
    return &base;
}

} // namespace npuscope::standin
