#include "remote/jobs/backends/ethos/ethos_backend.h"

#include "core/accelerators/ethos/board_facts.h"
#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/estimate.h"
#include "core/accelerators/ethos/failures.h"
#include "core/accelerators/ethos/family.h"
#include "core/accelerators/ethos/vela_folder.h"
#include "core/accelerators/ethos/vela_output.h"
#include "core/text/strings.h"
#include "remote/jobs/backends/ethos/ethos_execution.h"
#include "remote/jobs/backends/ethos/layer_names.h"
#include "remote/jobs/backends/ethos/vela.h"
#include "remote/jobs/backends/ethos/vela_cache.h"
#include "remote/jobs/backends/plain.h"

namespace npuscope {
namespace {

/// Vela's files beside a compiled model name its layers, if they are from the same compilation.
void adoptVelaFiles(Recorder& recorder, const Path& path, const ModelInfo& model)
{
    try {
        if (const auto files = velaFilesBeside(path)) {
            checkDatabaseFits(*files, model);
            recorder.recordAll(toEvents(*files));
        }
    } catch (const BadInput& failure) {
        const auto& [code, cause, remedy] = failure.problem();
        recorder.record(noteEvent({code, "The files of Vela's beside the model were not used. " + cause, remedy}));
    }
}

std::unique_ptr<Execution> executionOf(const ModelInfo& compiled, Recorder& recorder)
{
    if (recorder.run().settings.interleaved && sharesWeightsInProcess(recorder.run().board))
        recorder.record(
            noteEvent({"not-interleaved",
                       "The model was timed alone, not in turn with others: in BSP 6.1.22 the models of one "
                       "process overwrite each other's weights.",
                       "Use BSP 6.1.36 or later to interleave, and to run several models in one program."}));
    return std::make_unique<EthosExecution>(compiled, recorder.run());
}

std::unique_ptr<Execution> prepareForCpu(const Preparation& preparation)
{
    auto execution = std::make_unique<Execution>();
    prepareAsItIs(*execution, preparation, "");
    return execution;
}

std::unique_ptr<Execution> prepareCompiled(const Preparation& preparation)
{
    const auto& [recorder, package, board, context] = preparation;
    const auto& model = package.model();
    if (const auto incompatibility = findImx93Incompatibility(model))
        throw BadInput(*incompatibility);
    if (const auto obstacle = findEthosObstacle(board.facts(), board.delegatePath()))
        throw Failure(obstacle->code, model.fileName + " is compiled for the Ethos-U. " + obstacle->cause,
                      obstacle->remedy);
    if (!recorder.run().settings.useNpu)
        throw BadInput("needs-npu", model.fileName + " is compiled for the Ethos-U and cannot run on the CPU.",
                       "Measure the uncompiled model, or allow the NPU.");
    if (!package.source().onBoard)
        adoptVelaFiles(recorder, package.source().path, model);
    auto execution = executionOf(model, recorder);
    prepareAsItIs(*execution, preparation, board.delegatePath());
    return execution;
}

std::unique_ptr<Execution> compileAndPrepare(const Preparation& preparation)
{
    const auto& [recorder, package, board, context] = preparation;
    if (const auto obstacle = findEthosObstacle(board.facts(), board.delegatePath())) {
        recorder.record(noteEvent(
            {obstacle->code, obstacle->cause + " The model is measured on the CPU instead.", obstacle->remedy}));
        return prepareForCpu(preparation);
    }
    const auto compiled = compile(board, package.bytes(), package.model(), recorder.run().settings.vela, context);
    recorder.recordAll(toEvents(compiled.files));
    if (!compiled.model.isCompiled()) {
        auto problem =
            nothingForTheNpu(package.model().fileName, &package.model(), readVelaWarnings(compiled.files.console));
        problem.cause += " It is measured on the CPU.";
        recorder.record(noteEvent(problem));
        return prepareForCpu(preparation);
    }
    recorder.record(toEvent(compiled.model));
    auto execution = executionOf(compiled.model, recorder);
    execution->path = board.agent().upload(compiled.bytes, compiled.model.hash, compiled.model.fileName, context);
    execution->runtime = board.runtimeRequest(ModelFormat::TfLite, board.delegatePath());
    return execution;
}

bool needsVela(const Board& board, const RunSettings& settings)
{
    return board.config().isEstimate() || (settings.useNpu && !findEthosObstacle(board.facts(), board.delegatePath()));
}

std::vector<CompilerChoice> otherVelas(const Board& board, const VelaSettings& chosen)
{
    const auto with = [&](const std::string& program, bool usesRegor) {
        auto settings = chosen;
        settings.program = program;
        settings.usesRegor = usesRegor;
        return settings;
    };
    // The Vela of NXP's images has no Regor core.
    if (usesBoardsVela(board.facts(), chosen))
        return {{"the bundled Vela's Python core", with("bundled", false)},
                {"the bundled Vela's Regor core", with("bundled", true)}};
    std::vector<CompilerChoice> others{
        {chosen.usesRegor ? "Vela's Python core" : "Vela's Regor core", with(chosen.program, !chosen.usesRegor)}};
    if (usesBoardsVela(board.facts(), with("auto", false)))
        others.push_back({"the board's Vela", with("board", false)});
    return others;
}

class EthosBackend : public Backend {
public:
    std::string_view family() const override { return ethosFamily().id(); }

    bool takes(const ModelInfo& model, const Board& board) const override
    {
        if (model.format != ModelFormat::TfLite || model.isCompiled())
            return model.isCompiled();
        if (const auto& named = board.config().delegate; !named.empty())
            return contains(lowered(Path(named).filename().string()), "ethos");
        return board.info().family == family();
    }

    OptionUse optionUse(const ModelPackage& package, const Board& board, const RunSettings& settings) const override
    {
        const bool isCompiled = package.model().isCompiled();
        const bool compiles = settings.useNpu && !isCompiled;
        const bool reachesNpu = !findEthosObstacle(board.facts(), board.delegatePath());
        return {.compiles = compiles,
                .countsEvents = settings.useNpu,
                .fixesShapes = isCompiled || (compiles && reachesNpu)};
    }

    std::unique_ptr<Execution> prepare(const Preparation& preparation) const override
    {
        if (preparation.package.model().isCompiled())
            return prepareCompiled(preparation);
        return preparation.recorder.run().settings.useNpu ? compileAndPrepare(preparation) : prepareForCpu(preparation);
    }

    std::vector<CompilerChoice> otherCompilers(const Board& board, const RunSettings& settings) const override
    {
        return needsVela(board, settings) ? otherVelas(board, settings.vela) : std::vector<CompilerChoice>{};
    }

    bool compilesOnThisComputer(const Board& board, const RunSettings& settings) const override
    {
        return needsVela(board, settings) && settings.vela.program != "board"
            && !usesBoardsVela(board.facts(), settings.vela);
    }

    std::vector<Problem> findObstacles(const Board& board, const RuntimeInfo& /*runtime*/) const override
    {
        if (auto obstacle = findEthosObstacle(board.facts(), board.delegatePath()))
            return {std::move(*obstacle)};
        return {};
    }

    bool runsCompiledSample() const override { return true; }

    std::optional<Compiler> compiler() const override { return Compiler{"Vela", imx93().sramBytes}; }

    void estimate(const Preparation& preparation) const override
    {
        const auto& [recorder, package, host, context] = preparation;
        const auto& original = package.model();
        if (original.format != ModelFormat::TfLite)
            throw BadInput("not-tflite", original.fileName + " is an ONNX model, and Vela takes only TFLite.",
                           "Convert it to an int8 TFLite model, or measure it on a board.");
        if (original.isCompiled())
            throw BadInput("already-compiled",
                           original.fileName + " is compiled already, and Vela estimates only while it compiles.",
                           "Give the original model.");
        host.agent().call(Event("release"));
        const auto compiled = compile(host, package.bytes(), original, recorder.run().settings.vela, context);
        recorder.record(toEvent(compiled.model));
        recorder.recordAll(toEvents(compiled.files));
    }

    void compileAhead(Board& host, std::string_view bytes, const ModelInfo& model, const RunSettings& settings,
                      const JobContext& context) const override
    {
        host.agent().call(Event("release"));
        compile(host, bytes, model, settings.vela, context);
    }

    std::optional<std::string> compiledEarlier(const std::string& hash) const override { return findCachedModel(hash); }

    std::optional<std::vector<Event>> nameLayers(const Run& run, const Path& file, const RunSettings& settings,
                                                 const BoardOnDemand& board, const JobContext& context) const override
    {
        // A log that names no board may well be of an Ethos-U; the file is checked against it.
        if (run.board.npu && run.board.family != family())
            return std::nullopt;
        return nameEthosLayers(run, file, settings.vela, board, context);
    }
};

} // namespace

const Backend& ethosBackend()
{
    static const EthosBackend backend;
    return backend;
}

} // namespace npuscope
