#include "remote/jobs/backends/tidl/tidl_execution.h"

#include "core/accelerators/tidl/analysis.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace npuscope {
namespace {

/// A file for each subgraph, named like its network's. A runtime that passes no name on writes a single one.
std::vector<std::string> cycleTableFilesOf(const ModelFolder& layout)
{
    constexpr std::string_view networkSuffix = "_tidl_net.bin";
    std::set<std::string> files{"/tmp/tidl_traceperf.csv"};
    for (const auto& file : layout.runtimeFiles) {
        if (const auto name = Path(file).filename().string(); name.ends_with(networkSuffix))
            files.insert("/tmp/tidl_trace_" + name.substr(0, name.size() - networkSuffix.size()) + "_perf.csv");
    }
    return {files.begin(), files.end()};
}

/// The first four bytes of each network file.
Json::Array versionStampsOf(const ModelPackage& package, AgentClient& agent)
{
    Json::Array stamps;
    for (const auto& file : package.layout().runtimeFiles) {
        if (!file.ends_with("_tidl_net.bin"))
            continue;
        if (package.source().onBoard) {
            const auto facts =
                agent.call(Event("facts", {{"stamps", Json::Array{(package.folder() / file).string()}}}));
            for (const auto& found : facts["stamps"].members())
                stamps.push_back(found.second);
        } else if (const auto bytes = package.read(file); bytes.size() >= sizeof(std::uint32_t)) {
            std::uint32_t stamp = 0;
            std::memcpy(&stamp, bytes.data(), sizeof stamp);
            stamps.emplace_back(stamp);
        }
    }
    return stamps;
}

} // namespace

TidlExecution::TidlExecution(const Preparation& preparation, const std::string& delegate)
    : m_cycleTableFiles(cycleTableFilesOf(preparation.package.layout()))
{
    const auto& [recorder, package, board, context] = preparation;
    const auto& layout = package.layout();
    recorder.record(Event("tidl",
                          {{"folder", package.source().name()},
                           {"target_device", layout.targetDevice},
                           {"version_stamps", versionStampsOf(package, board.agent())}}));
    for (const auto& file : layout.descriptions)
        recorder.record(tidlFileEvent(file, package.read(file)));
    if (delegate.empty() && package.model().format == ModelFormat::TfLite)
        throw Failure("no-delegate", "The board lacks TI's TFLite delegate, libtidl_tfl_delegate.so.",
                      "Use TI's Edge AI image, or name the delegate's path.");

    // The artifacts number the nodes as the graph stood when it was compiled, which TI's tools do at "extended".
    constexpr int extended = 2;
    m_optimisationLevel =
        recorder.run().settings.optimisationLevel.value_or(layout.optimisationLevel.value_or(extended));
    runtime = board.runtimeRequest(package.model().format, delegate);
    auto place = package.place(true);
    path = std::move(place.model);
    m_artifacts = std::move(place.artifacts);
}

std::vector<PlannedPass> TidlExecution::planObservations(const RunSettings& settings) const
{
    constexpr int mostTables = 20;
    std::vector<PlannedPass> passes;
    if (settings.wants(PassKind::Counters))
        passes.push_back({PassKind::Counters, observationCount(settings), longestObservationSeconds});
    if (settings.wants(PassKind::Nodes))
        passes.push_back(nodesPass(settings));
    if (settings.wants(PassKind::Layers))
        passes.push_back({PassKind::Layers, std::min(observationCount(settings), mostTables)});
    return passes;
}

void TidlExecution::adaptRequest(Json& entry, const PlannedPass& pass) const
{
    // DDR statistics are on unless switched off, and cost two remote calls inside each run.
    auto environment = runtime["environment"];
    environment.set("TIDL_RT_DDR_STATS", pass.kind == PassKind::Counters ? "1" : "0");
    if (pass.kind == PassKind::Counters)
        environment.set("TIDL_RT_PERFSTATS", "1");
    // More threads have been seen to stall a run.
    auto ownRuntime = entry["runtime"];
    ownRuntime.set("threads", 1).set("environment", std::move(environment));

    auto options = entry["delegate_options"];
    options.set("artifacts_folder", m_artifacts).set("debug_level", pass.kind == PassKind::Layers ? 1 : 0);
    entry.set("runtime", std::move(ownRuntime))
        .set("optimisation", m_optimisationLevel)
        .set("tidl", options)
        .set("delegate_options", options);
    if (pass.kind == PassKind::Layers)
        entry.set("stray_files", Json::arrayOf(m_cycleTableFiles));
}

WorkerHandling TidlExecution::handlingOf(const PlannedPass& /*pass*/) const
{
    // A process that is killed keeps its share of the C7x's memory until the board reboots.
    return {.graceSeconds = 10};
}

bool TidlExecution::isBeyondUse(const Run& run, bool lastPassFailed) const
{
    return lastPassFailed || diagnoseTidl(run);
}

} // namespace npuscope
