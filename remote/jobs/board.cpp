#include "remote/jobs/board.h"

#include "core/analysis/model/diagnosis.h"
#include "core/events/limits.h"
#include "core/model/model_folder.h"
#include "core/readers/board_facts.h"
#include "core/session/fold.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "remote/jobs/backends/backend.h"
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
    backendOfFamily(readBoardFacts(facts).family).addFacts(facts, *this);
    m_info = readBoardFacts(facts);
    return m_facts = std::move(facts);
}

const Backend& Board::backend()
{
    if (m_facts.isNull())
        readFacts();
    return backendOfFamily(m_info.family);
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

Json Board::vendorEnvironment() const
{
    auto variables = backendOfFamily(m_info.family).environment(*this).members();
    std::erase_if(variables, [&](const auto& variable) {
        const auto setsIt = [&](const std::string& entry) { return entry.starts_with(variable.first + "="); };
        return variable.second.text().empty() || std::ranges::any_of(m_config.environment, setsIt);
    });
    return variables;
}

void Board::startMonitor()
{
    auto request = monitorRequest(m_info);
    backend().adaptMonitor(request, *this);
    m_agent.call(request);
}

std::string Board::delegatePath() const
{
    return m_config.delegate.empty() ? m_info.delegate : m_config.delegate;
}

Json Board::runtimeRequest(ModelFormat format, const std::string& delegate) const
{
    const bool needsPython = backendOfFamily(m_info.family).hasTfLiteOnlyInPython();
    const bool isOnnx = format == ModelFormat::Onnx;
    auto candidates = isOnnx ? m_info.onnxLibraries : m_info.runtimeLibraries;
    if (m_config.isLocal() && !needsPython) {
        candidates.push_back(isOnnx ? localOnnxLibrary() : localTfLiteLibrary());
        if (candidates.size() == 1 && m_config.runtimeLibrary.empty() && delegate.empty())
            requireLocalTool(candidates.front());
    }
    auto environment = vendorEnvironment();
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
    } else if (needsPython) {
        request.set("kind", "python").set("script", resources::tfliteRunnerScript());
    }
    return request.set("environment", std::move(environment));
}

Probe Board::probe(const JobContext& context)
{
    context.onProgress({"Identifying " + m_config.displayName()});
    readFacts();
    Probe probe{.board = m_info};

    std::vector<Problem> failures;
    const auto tryRuntime = [&](ModelFormat format, const std::string& withDelegate) {
        Run scratch;
        fold(scratch, Event("pass", {{"kind", passName(PassKind::Probe)}}));
        Event request("runtime");
        try {
            request = Event("runtime", {{"runtime", runtimeRequest(format, withDelegate)}});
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
    if (backend().hasTfLiteOnlyInPython()) {
        // Python takes seconds to start, so TFLite is first tried when a model needs it.
        probe.runtime = tryRuntime(ModelFormat::Onnx, "");
    } else {
        probe.runtime = tryRuntime(ModelFormat::TfLite, delegatePath());
        if (probe.runtime.version.empty() && !delegatePath().empty())
            probe.runtime = tryRuntime(ModelFormat::TfLite, "");
    }
    probe.obstacles = backend().findObstacles(*this, probe.runtime);
    if (m_info.npuContention)
        probe.obstacles.push_back(*m_info.npuContention);
    probe.obstacles.insert(probe.obstacles.end(), failures.begin(), failures.end());
    if (!backend().hasTfLiteOnlyInPython() && (!m_info.onnxLibraries.empty() || m_config.isLocal()))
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
