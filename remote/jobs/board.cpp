#include "remote/jobs/board.h"

#include "core/analysis/diagnosis.h"
#include "core/readers/board_facts.h"
#include "remote/jobs/local_tools.h"

#include <algorithm>

namespace npuscope {
namespace {

std::unique_ptr<Link> openLink(const BoardConfig& config, SshOptions ssh, const JobContext& context)
{
    if (config.isLocal())
        return openLocalLink();
    const auto address = SshAddress::parse(config.address);
    context.onProgress({"Connecting to " + config.displayName()});
    ssh.identityFile = config.identityFile;
    return openSshLink(address, ssh, context.stop);
}

} // namespace

std::optional<Problem> findEthosObstacle(const BoardInfo& info, const std::string& delegate)
{
    if (info.npuObstacle || !delegate.empty())
        return info.npuObstacle;
    return Problem{"no-delegate", "The board has an Ethos-U, but not its delegate, libethosu_delegate.so.",
                   "Use an image with the machine-learning packages (imx-image-full), or name the delegate's path."};
}

Board::Board(BoardConfig config, SshOptions ssh, const JobContext& context)
    : m_config(std::move(config))
    , m_link(openLink(m_config, std::move(ssh), context))
    , m_agent(startAgent(*m_link, m_config.environment, context))
{
}

Json Board::readFacts()
{
    return withoutPrivateFacts(m_agent.call(boardFactsRequest()));
}

std::string Board::delegatePath(const BoardInfo& info) const
{
    return m_config.delegate.empty() && info.hasEthosU ? info.ethosDelegate : m_config.delegate;
}

Json Board::runtimeRequest(const BoardInfo& info, const std::string& delegate) const
{
    auto candidates = info.runtimeLibraries;
    if (m_config.isLocal())
        candidates.push_back(localTfLiteLibrary());
    Json request = Json::Object{{"candidates", Json::arrayOf(candidates)}, {"delegate", delegate}};
    if (!m_config.runtimeLibrary.empty())
        request.set("library", m_config.runtimeLibrary);
    return request;
}

Probe Board::probe(const JobContext& context)
{
    context.onProgress({"Identifying " + m_config.displayName()});
    Probe probe{.board = readBoardFacts(readFacts())};
    const auto delegate = delegatePath(probe.board);
    if (const auto obstacle = findEthosObstacle(probe.board, delegate); obstacle && probe.board.hasEthosU)
        probe.obstacles.push_back(*obstacle);

    const auto tryRuntime = [&](const std::string& withDelegate) {
        Run scratch;
        fold(scratch, Event("pass", {{"kind", "probe"}}));
        const Event request("runtime", {{"runtime", runtimeRequest(probe.board, withDelegate)}});
        scratch.passes[0].done = m_agent.call(request, context.stop, [&](const Event& event) {
            if (event.type != "pass")
                fold(scratch, event);
        });
        throwIfStopped(context.stop);
        probe.runtime = scratch.runtime;
        if (const auto problem = diagnose(scratch.passes[0]);
            problem && std::ranges::count(probe.obstacles, *problem) == 0)
            probe.obstacles.push_back(*problem);
    };
    tryRuntime(delegate);
    if (probe.runtime.version.empty() && !delegate.empty())
        tryRuntime("");
    return probe;
}

std::vector<FoundModel> Board::findModels()
{
    if (m_config.isLocal())
        return {};
    const Event request("find_models",
                        {{"folders",
                          Json::Array{"~", "/home", "/opt", "/usr/bin/tensorflow-lite-*", "/usr/share/*ml*",
                                      "/usr/share/*model*", "/run/media", "/data"}}});
    const auto answer = m_agent.call(request);
    std::vector<FoundModel> models;
    for (const auto& model : answer["models"].items())
        models.push_back({model["path"].text(), model["size"].integer()});
    std::ranges::sort(models, {}, &FoundModel::path);
    return models;
}

} // namespace npuscope
