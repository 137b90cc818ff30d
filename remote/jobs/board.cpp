#include "remote/jobs/board.h"

#include "core/accelerators/tidl/board_facts.h"
#include "core/accelerators/tidl/model_folder.h"
#include "core/analysis/model/diagnosis.h"
#include "core/events/limits.h"
#include "core/readers/board_facts.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "remote/jobs/local_tools.h"
#include "resources/resources.h"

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

std::string FoundModel::describeSize() const
{
    return bytes > 0 ? formatBytes(static_cast<double>(bytes)) : "folder";
}

Board::Board(BoardConfig config, SshOptions ssh, const JobContext& context)
    : m_config(std::move(config))
    , m_link(openLink(m_config, std::move(ssh), context))
    , m_agent(startAgent(*m_link, m_config.environment, context))
{
}

Json Board::readFacts()
{
    auto facts = withoutPrivateFacts(m_agent.call(boardFactsRequest()));
    m_mayBeTi = readBoardFacts(facts).ti.has_value();
    if (m_mayBeTi)
        facts.set("ti", m_agent.call(tiFactsRequest()).set("status", shell(tiStatusScript, 5)));
    return facts;
}

std::string Board::shell(const std::string& script, double seconds)
{
    std::string output;
    m_agent.call(Event("shell", {{"script", script}, {"load_timeout", seconds}}), {}, [&](const Event& event) {
        if (event["stream"].text() == "stdout" && output.size() < limits::mebibyte)
            output += event.payload;
    });
    return output;
}

Json Board::tiEnvironment(const BoardInfo& info) const
{
    Json variables = Json::Object{};
    const auto supply = [&](const std::string& name, const std::string& value) {
        if (!value.empty() && std::ranges::none_of(m_config.environment, [&](const std::string& entry) {
                return entry.starts_with(name + "=");
            }))
            variables.set(name, value);
    };
    if (info.ti) {
        supply("SOC", info.ti->chip->id);
        supply("PYTHONPATH", info.ti->pythonPackages);
        supply("TIDL_RT_ONNX_VARDIM", "1");
    }
    return variables;
}

std::string Board::delegatePath(const BoardInfo& info) const
{
    return m_config.delegate.empty() && info.hasEthosU ? info.ethosDelegate : m_config.delegate;
}

Json Board::runtimeRequest(const BoardInfo& info, ModelFormat format, const std::string& delegate) const
{
    const bool isOnnx = format == ModelFormat::Onnx;
    auto candidates = isOnnx ? info.onnxLibraries : info.runtimeLibraries;
    if (m_config.isLocal() && !info.ti) {
        candidates.push_back(isOnnx ? localOnnxLibrary() : localTfLiteLibrary());
        if (candidates.size() == 1 && m_config.runtimeLibrary.empty() && delegate.empty())
            requireLocalTool(candidates.front());
    }
    auto environment = tiEnvironment(info);
    Json request = Json::Object{{"candidates", Json::arrayOf(candidates)}, {"delegate", delegate}};
    const auto& named = m_config.runtimeLibrary;
    const auto namedFile = lowered(Path(named).filename().string());
    if (isOnnx) {
        environment.set("ORT_DISABLE_TELEMETRY", "1");
        request.set("kind", "onnx");
        if (!named.empty() && !contains(namedFile, "lite"))
            request.set("candidates", Json::Array{named});
    } else if (!named.empty() && !contains(namedFile, "onnx")) {
        request.set("library", named);
    } else if (info.ti) {
        request.set("kind", "python").set("script", resources::tfliteRunnerScript());
    }
    return request.set("environment", std::move(environment));
}

Probe Board::probe(const JobContext& context)
{
    context.onProgress({"Identifying " + m_config.displayName()});
    Probe probe{.board = readBoardFacts(readFacts())};
    const auto delegate = delegatePath(probe.board);
    if (const auto obstacle = findEthosObstacle(probe.board, delegate); obstacle && probe.board.hasEthosU)
        probe.obstacles.push_back(*obstacle);

    if (const auto users = probe.board.ti ? probe.board.ti->describeUsers() : std::nullopt)
        probe.obstacles.push_back(*users);

    std::vector<Problem> failures;
    const auto tryRuntime = [&](ModelFormat format, const std::string& withDelegate) {
        Run scratch;
        fold(scratch, Event("pass", {{"kind", "probe"}}));
        Event request("runtime");
        try {
            request = Event("runtime", {{"runtime", runtimeRequest(probe.board, format, withDelegate)}});
        } catch (const Failure& failure) {
            if (std::ranges::count(failures, failure.problem()) == 0)
                failures.push_back(failure.problem());
            return scratch.runtime;
        }
        scratch.passes[0].done = m_agent.call(request, context.stop, [&](const Event& event) {
            if (event.type != "pass")
                fold(scratch, event);
        });
        throwIfStopped(context.stop);
        if (const auto problem = diagnose(scratch.passes[0]); problem && std::ranges::count(failures, *problem) == 0)
            failures.push_back(*problem);
        return scratch.runtime;
    };
    // On TI's boards TFLite takes seconds to start, being Python's; it is first tried when a model needs it.
    probe.runtime = tryRuntime(probe.board.ti ? ModelFormat::Onnx : ModelFormat::TfLite, delegate);
    if (probe.runtime.version.empty() && !delegate.empty())
        probe.runtime = tryRuntime(ModelFormat::TfLite, "");
    probe.obstacles.insert(probe.obstacles.end(), failures.begin(), failures.end());
    if (probe.board.ti && !probe.runtime.version.empty() && probe.runtime.tidlAbi.empty())
        probe.obstacles.push_back({"no-tidl-provider", probe.runtime.library + " lacks TI's provider for the C7x.",
                                   "Use TI's Edge AI image."});
    if (!probe.board.ti && (!probe.board.onnxLibraries.empty() || m_config.isLocal()))
        probe.otherRuntime = tryRuntime(ModelFormat::Onnx, "");
    return probe;
}

std::vector<FoundModel> Board::findModels()
{
    if (m_config.isLocal())
        return {};
    const Event request("find_models",
                        {{"folders",
                          Json::Array{"/opt/model_zoo", "~", "/home", "/opt", "/usr/bin/tensorflow-lite-*",
                                      "/usr/share/*ml*", "/usr/share/*model*", "/run/media", "/data"}},
                         {"folder_marks", Json::arrayOf(modelFolderMarks())}});
    const auto answer = m_agent.call(request);
    std::vector<FoundModel> models;
    for (const auto& model : answer["models"].items())
        models.push_back({model["path"].text(), model["size"].integer()});
    std::ranges::sort(models, {}, &FoundModel::path);
    return models;
}

} // namespace npuscope
