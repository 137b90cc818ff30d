#include "remote/jobs/backends/vx/vx_execution.h"

#include "core/accelerators/vx/family.h"
#include "core/analysis/model/diagnosis.h"
#include "core/session/fold.h"
#include "remote/jobs/backends/plain.h"
#include "remote/jobs/delegate_options.h"

#include <algorithm>

namespace npuscope {
namespace {

constexpr const char* vxGraphFile = "graph.nb";
/// Large models take several minutes.
constexpr double longestCompilationSeconds = 1800;

Json vxCacheOptions(const std::string& folder)
{
    return Json::Object{{"allowed_cache_mode", "true"}, {"cache_file_path", folder + "/" + vxGraphFile}};
}

/// The delegate loads whatever its cache file holds, so the cache's name must stand for all that a graph depends on.
Event recallGraphsRequest(const Preparation& preparation)
{
    const auto& board = preparation.board;
    const Json key = Json::Object{
        {"model", preparation.package.model().hash},
        {"call", preparation.package.call().request()},
        {"options", Json::arrayOf(describeDelegateOptions(preparation.recorder.run().settings.delegateOptions))},
        {"environment", Json::arrayOf(board.config().environment)},
        {"system", board.info().system},
        {"kernel", board.info().kernel},
        {"runtimes", Json::arrayOf(board.info().runtimeLibraries)},
        {"named_runtime", board.config().runtimeLibrary}};
    return Event("recall",
                 {{"key", key.dump()},
                  {"depends_on",
                   Json::Array{board.delegatePath(), "/usr/lib*/libvx_delegate.so", "/usr/lib*/libtim-vx.so",
                               "/usr/lib*/libOpenVX.so*", "/usr/lib*/libGAL.so", "/sys/module/galcore/version"}}});
}

VxCache cacheIn(const Json& kept)
{
    const auto files = kept["files"].texts();
    if (files.empty())
        return {};
    const bool hasGraphFile = std::ranges::count(files, vxGraphFile) > 0;
    return {hasGraphFile ? VxCache::Keeper::Delegate : VxCache::Keeper::Driver, kept["path"].text()};
}

Pass passOf(const std::vector<Event>& events)
{
    return fold(events).passes.front();
}

bool hasSucceeded(const Pass& pass)
{
    return pass.done["outcome"].text() == "ok";
}

/// A delegate's nodes are numbered past the file's last operator.
bool hasSeveralPartitions(const Pass& pass, const ModelInfo& model)
{
    const auto isPartition = [&](const NodeTotal& node) { return node.index >= std::ssize(model.nodes); };
    return std::ranges::count_if(pass.nodes, isPartition) > 1;
}

/// A failed process goes into the run, for the sake of its log.
void throwIfFailed(const std::vector<Event>& events, Recorder& recorder)
{
    if (const auto problem = diagnose(passOf(events))) {
        recorder.recordAll(events);
        throw Failure(*problem);
    }
}

} // namespace

VxExecution::VxExecution(const Preparation& preparation)
    : m_userEnvironment(preparation.board.config().environment)
{
    auto& agent = preparation.board.agent();
    // A clash with the user's options must not wait for a compilation.
    withUserOptions(vxCacheOptions(""), preparation.recorder.run().settings);
    prepareAsItIs(*this, preparation, preparation.board.delegatePath());
    runtime.set("call", preparation.package.call().request());

    VxCompilation compilation;
    auto kept = agent.call(recallGraphsRequest(preparation));
    if (!kept.has("path")) {
        compilation.nanoseconds = compile(preparation);
        kept = agent.call(Event("keep", {{"hash", kept["hash"]}}));
    }
    m_cache = cacheIn(kept);
    compilation.isCached = m_cache.keeper != VxCache::Keeper::Nobody;
    preparation.recorder.record(toEvent(compilation));
}

std::optional<double> VxExecution::compile(const Preparation& preparation) const
{
    const auto emptyCache = [&](VxCache::Keeper keeper) {
        return VxCache{keeper, preparation.board.agent().call(Event("work_folder"))["path"].text()};
    };
    preparation.context.onProgress(
        {preparation.recorder.run().name + ": compiling for the NPU", "once; it can take minutes"});

    // The runtime tells of partitions only by running them, and a second partition takes the first one's file for its
    // own. The delegate does not check that it wrote the whole file either, so a second process tries it.
    const auto cache = emptyCache(VxCache::Keeper::Delegate);
    auto events = runOnce(preparation, cache);
    const auto first = passOf(events);
    if (hasSucceeded(first) && !hasSeveralPartitions(first, preparation.package.model())
        && hasSucceeded(passOf(runOnce(preparation, cache))))
        return first.firstNanoseconds;
    if (first.done["outcome"].text() != "hung")
        events = runOnce(preparation, emptyCache(VxCache::Keeper::Driver));
    throwIfFailed(events, preparation.recorder);
    return passOf(events).firstNanoseconds;
}

std::vector<Event> VxExecution::runOnce(const Preparation& preparation, const VxCache& cache) const
{
    const auto& settings = preparation.recorder.run().settings;
    Json entry = Json::Object{{"path", path}, {"runtime", runtime}};
    useCache(entry, cache);
    entry.set("delegate_options", withUserOptions(entry["delegate_options"], settings));
    const double seconds = settings.timeoutSeconds > 0 ? settings.timeoutSeconds : longestCompilationSeconds;
    const Event request("pass",
                        {{"kind", passName(PassKind::Nodes)},
                         {"models", Json::Array{entry}},
                         {"runs", 1},
                         {"timeout", seconds},
                         {"load_timeout", seconds}});

    std::vector events{Event("pass", {{"kind", passName(PassKind::Probe)}})};
    const auto done = preparation.board.agent().call(request, preparation.context.stop, [&](Event event) {
        if (event.type == "loaded" || event.type == "nodes" || event.type == "text" || event.type == "error")
            events.push_back(std::move(event));
    });
    throwIfStopped(preparation.context.stop);
    events.emplace_back("done", done.members());
    return events;
}

void VxExecution::useCache(Json& entry, const VxCache& cache) const
{
    if (cache.keeper == VxCache::Keeper::Delegate)
        entry.set("delegate_options", vxCacheOptions(cache.folder));
    if (cache.keeper != VxCache::Keeper::Driver)
        return;
    auto ownRuntime = entry["runtime"];
    auto environment = ownRuntime["environment"];
    const auto setUnlessUserHas = [&](const std::string& name, const std::string& value) {
        const auto setsIt = [&](const std::string& variable) { return variable.starts_with(name + "="); };
        if (std::ranges::none_of(m_userEnvironment, setsIt))
            environment.set(name, value);
    };
    setUnlessUserHas("VIV_VX_ENABLE_CACHE_GRAPH_BINARY", "1");
    setUnlessUserHas("VIV_VX_CACHE_BINARY_GRAPH_DIR", cache.folder);
    ownRuntime.set("environment", std::move(environment));
    entry.set("runtime", std::move(ownRuntime));
}

void VxExecution::adaptRequest(Json& entry, const PlannedPass& /*pass*/) const
{
    useCache(entry, m_cache);
}

bool VxExecution::needsOwnProcess() const
{
    // The driver has one folder for the whole process.
    return m_cache.keeper == VxCache::Keeper::Driver;
}

} // namespace npuscope
