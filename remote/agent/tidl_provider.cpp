#include "remote/agent/tidl_provider.h"

#include "remote/agent/library.h"

#include <cstring>

namespace npuscope::agent {
namespace {

constexpr const char* structInitialiser = "OrtSessionsOptionsSetDefault_Tidl";
constexpr const char* keyValueInitialiser = "OrtSessionOptionsInitialize_Tidl";
constexpr const char* noProvider = "no-tidl-provider";

/// Larger than either ABI's options or any benchmark record, so that a later SDK may add members.
constexpr std::size_t roomyWords = 8192;

constexpr std::size_t folderOffset = 4;
constexpr std::size_t folderCapacity = 512;

struct BenchmarkData {
    using Stamps = std::array<std::uint64_t, 128>;
    std::uint64_t runStart, runEnd, ddrReadStart, ddrReadEnd, ddrWriteStart, ddrWriteEnd;
    Stamps copyInStart, copyInEnd, processStart, processEnd, copyOutStart, copyOutEnd;
    std::uint32_t subgraphs;
};
static_assert(sizeof(BenchmarkData) == 6200);

Json durations(const BenchmarkData::Stamps& starts, const BenchmarkData::Stamps& ends, std::size_t count)
{
    Json::Array nanoseconds;
    for (std::size_t index = 0; index < std::min(count, starts.size()); ++index)
        nanoseconds.emplace_back(ends[index] - starts[index]);
    return nanoseconds;
}

} // namespace

std::string tidlAbiOf(const OnnxApi& api)
{
    if (dlsym(api.library, keyValueInitialiser))
        return "key-value";
    return dlsym(api.library, structInitialiser) ? "struct" : "";
}

void attachTidl(const OnnxApi& api, void* sessionOptions, const Json& tidl)
{
    const auto abi = tidlAbiOf(api);
    if (abi.empty())
        throw Failure(noProvider, api.libraryPath, "");
    const auto folder = tidl["artifacts_folder"].text();
    if (folder.size() >= folderCapacity)
        throw Failure("model-load", "the artifacts' path is longer than TI's limit of 511 bytes", "");

    // The provider may keep pointing into its options.
    static std::array<std::uint64_t, roomyWords> options;
    options.fill(0);
    void* (*initialise)(void* options) = nullptr;
    void* (*append)(void* sessionOptions, void* options) = nullptr;
    require(api.library, abi == "struct" ? structInitialiser : keyValueInitialiser, initialise, noProvider);
    require(api.library, "OrtSessionOptionsAppendExecutionProvider_Tidl", append, noProvider);
    api.check("model-load", initialise(options.data()));

    const std::int32_t debugLevel = tidl["debug_level"].smallInteger();
    if (abi == "struct") {
        std::memcpy(options.data(), &debugLevel, sizeof debugLevel);
        std::memcpy(reinterpret_cast<char*>(options.data()) + folderOffset, folder.c_str(), folder.size() + 1);
    } else {
        void* (*set)(void* options, const char* key, const char* value) = nullptr;
        require(api.library, "OrtSessionOptionsSet_Tidl", set, noProvider);
        api.check("model-load", set(options.data(), "artifacts_folder", folder.c_str()));
        api.check("model-load", set(options.data(), "debug_level", std::to_string(debugLevel).c_str()));
    }
    api.check("model-load", append(sessionOptions, options.data()));
}

TidlCounters::TidlCounters(const OnnxApi& api, void* session)
    : m_session(session)
    , m_api(api)
{
    if (!find(api.library, "OrtSessionGetTIBenchmarkData_Tidl", m_getBenchmark))
        find(findLoadedLibrary("libvx_tidl_rt.so"), "TIDLRT_getDdrStats", m_getDdrStats);
}

void TidlCounters::beforeInference()
{
    if (m_getDdrStats && m_getDdrStats(m_ddrAtStart.data(), &m_ddrAtStart[1]) != 0)
        m_getDdrStats = nullptr;
}

std::optional<Event> TidlCounters::afterInference() const
{
    if (m_getBenchmark) {
        std::vector<std::uint64_t> room(roomyWords);
        if (m_api.own(m_getBenchmark(m_session, room.data()), Ort::ReleaseStatus))
            return std::nullopt;
        BenchmarkData data{};
        std::memcpy(&data, room.data(), sizeof data);
        return Event("subgraphs",
                     {{"copy_in", durations(data.copyInStart, data.copyInEnd, data.subgraphs)},
                      {"process", durations(data.processStart, data.processEnd, data.subgraphs)},
                      {"copy_out", durations(data.copyOutStart, data.copyOutEnd, data.subgraphs)},
                      {"ddr_start", Json::Array{data.ddrReadStart, data.ddrWriteStart}},
                      {"ddr_end", Json::Array{data.ddrReadEnd, data.ddrWriteEnd}}});
    }
    std::uint64_t read = 0;
    std::uint64_t written = 0;
    if (!m_getDdrStats || m_getDdrStats(&read, &written) != 0)
        return std::nullopt;
    return Event(
        "subgraphs",
        {{"ddr_start", Json::Array{m_ddrAtStart[0], m_ddrAtStart[1]}}, {"ddr_end", Json::Array{read, written}}});
}

} // namespace npuscope::agent
