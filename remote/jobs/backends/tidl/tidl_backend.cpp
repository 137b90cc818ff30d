#include "remote/jobs/backends/tidl/tidl_backend.h"

#include "core/accelerators/tidl/analysis.h"
#include "core/accelerators/tidl/edgeai_config.h"
#include "core/accelerators/tidl/family.h"
#include "core/accelerators/tidl/layer_info.h"
#include "core/text/strings.h"
#include "remote/jobs/backends/plain.h"
#include "remote/jobs/backends/tidl/tidl_execution.h"

namespace npuscope {
namespace {

constexpr double statusSeconds = 5;

TiInfo tiInfoOf(const Board& board)
{
    if (auto ti = readTiFacts(board.facts()))
        return std::move(*ti);
    throw std::logic_error("The board has no C7x.");
}

class TidlBackend : public Backend {
public:
    std::string_view family() const override { return tidlFamily().id(); }

    bool takes(const ModelInfo& model, const Board& board) const override
    {
        return board.info().family == family() && !model.isCompiled();
    }

    OptionUse optionUse(const ModelPackage& package, const Board& /*board*/, const RunSettings& settings) const override
    {
        const bool isOnC7x = settings.useNpu && package.layout().artifacts;
        return {.takesThreads = !isOnC7x, .sharesProcess = !isOnC7x, .fixesShapes = isOnC7x};
    }

    std::unique_ptr<Execution> prepare(const Preparation& preparation) const override
    {
        const auto& run = preparation.recorder.run();
        const auto& layout = preparation.package.layout();
        const auto remedy = compileForTidlAdvice(run.board);
        if (run.settings.useNpu) {
            if (layout.lacksArtifacts)
                throw BadInput("missing-artifacts", run.name + " lacks the artifacts that its param.yaml names.",
                               remedy + " Or leave the NPU out (--cpu) to measure the Arm cores.");
            if (layout.artifacts)
                return std::make_unique<TidlExecution>(preparation, preparation.board.delegatePath());
            preparation.recorder.record(noteEvent(
                {"no-artifacts", run.name + " has no TIDL artifacts, so it is measured on the Arm cores.", remedy}));
        }
        auto execution = std::make_unique<Execution>();
        prepareAsItIs(*execution, preparation, "");
        return execution;
    }

    void addFacts(Json& facts, Board& board) const override
    {
        facts.set("ti", board.agent().call(tiFactsRequest()).set("status", board.shell(tiStatusScript, statusSeconds)));
    }

    Json environment(const Board& board) const override
    {
        const auto ti = tiInfoOf(board);
        return Json::Object{{"SOC", ti.chip->id}, {"PYTHONPATH", ti.pythonPackages}, {"TIDL_RT_ONNX_VARDIM", "1"}};
    }

    bool hasTfLiteOnlyInPython() const override { return true; }

    std::vector<Problem> findObstacles(const Board& /*board*/, const RuntimeInfo& runtime) const override
    {
        if (runtime.version.empty() || !runtime.provider.empty())
            return {};
        return {{"no-tidl-provider", runtime.library + " lacks TI's provider for the C7x.", "Use TI's Edge AI image."}};
    }

    void adaptMonitor(Event& request, const Board& board) const override
    {
        const auto ti = tiInfoOf(board);
        Json load = Json::Object{{"accelerator_cores", Json::arrayOf(ti.chip->acceleratorCores)}};
        if (!ti.loadLibrary.empty())
            load.set("library", ti.loadLibrary);
        if (!ti.ddrLibrary.empty())
            load.set("ddr_library", ti.ddrLibrary);
        request.fields.set("ti", std::move(load));
    }

    /// Stops TI's demo if the context agrees. The agent starts it again on unlocking, or when it loses the host.
    void clearBoard(Board& board, const JobContext& context) const override
    {
        constexpr double stopSeconds = 100;
        board.readFacts();
        if (!tiInfoOf(board).demoIsRunning || !context.mayStopDemo())
            return;
        context.onProgress({"Stopping the demo on " + board.config().displayName()});
        board.agent().call(Event("on_unlock", {{"script", startDemoScript}}));
        board.shell(stopDemoScript, stopSeconds);
    }

    std::optional<double> readClockAgain(Board& board) const override
    {
        return readC7xClock(board.shell(tiStatusScript, statusSeconds));
    }

    bool planLaunch(const Launch& launch, Board& board, LaunchPlan& plan, const JobContext& context) const override
    {
        if (launch.kind != Launch::Kind::EdgeAiConfig)
            return false;
        auto& agent = board.agent();
        const auto config = ModelSource::parse(launch.text);
        auto [text, path] =
            config.onBoard ? agent.download(config.path, context) : std::pair(readFile(config.path), std::string());
        plan.source = readEdgeAiSource(config.fileName(), plainText(text));
        if (!config.onBoard)
            path = agent.uploadFolder({{"config.yaml", plainText(text)}}, context) + "/config.yaml";
        const auto python = launch.interpreter.empty() ? "python3" : launch.interpreter;
        plan.request.fields.set("command", Json::Array{python, "app_edgeai.py", "-n", "-v", path})
            .set("open_files", 10240);
        if (launch.folder.empty())
            plan.request.fields.set("folder", "/opt/edgeai-gst-apps/apps_python");
        return true;
    }

    std::optional<std::vector<Event>> nameLayers(const Run& run, const Path& file, const RunSettings& /*settings*/,
                                                 const BoardOnDemand& /*board*/,
                                                 const JobContext& /*context*/) const override
    {
        if (!tidlState(run).artifacts)
            return std::nullopt;
        return tidlLayerInfoFrom(file);
    }
};

} // namespace

const Backend& tidlBackend()
{
    static const TidlBackend backend;
    return backend;
}

} // namespace npuscope
