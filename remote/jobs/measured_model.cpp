#include "remote/jobs/measured_model.h"

#include "core/accelerators/ethos/vela_folder.h"
#include "core/accelerators/tidl/analysis.h"
#include "core/analysis/model/diagnosis.h"
#include "core/events/sha256.h"
#include "core/model/tflite_reader.h"
#include "core/text/strings.h"
#include "remote/jobs/backends/ethos/vela.h"
#include "remote/jobs/local_tools.h"
#include "remote/jobs/model_package.h"
#include "remote/jobs/own_input.h"

#include <set>

namespace npuscope {
namespace {

/// Returns the delegate to use, if any.
std::string chooseAccelerator(Subject& subject, const ModelInfo& model, const Board& board)
{
    const auto& run = subject.recorder.run();
    const auto delegate = board.delegatePath(run.board);
    const auto obstacle = findEthosObstacle(run.board, delegate);

    if (model.isCompiled()) {
        if (const auto incompatibility = findIncompatibility(model))
            throw BadInput(*incompatibility);
        if (obstacle)
            throw Failure(obstacle->code, model.fileName + " is compiled for the Ethos-U. " + obstacle->cause,
                          obstacle->remedy);
        if (!run.settings.useNpu)
            throw BadInput("needs-npu", model.fileName + " is compiled for the Ethos-U and cannot run on the CPU.",
                           "Measure the uncompiled model, or allow the NPU.");
        subject.accelerator = Accelerator::EthosU;
    } else if (!run.settings.useNpu) {
        return {};
    } else if (!delegate.empty() && !contains(lowered(Path(delegate).filename().string()), "ethos")) {
        subject.accelerator = Accelerator::Other;
    } else if (!obstacle) {
        subject.accelerator = Accelerator::EthosU;
    } else if (run.board.hasEthosU || !delegate.empty()) {
        subject.recorder.record(noteEvent(
            {obstacle->code, obstacle->cause + " The model is measured on the CPU instead.", obstacle->remedy}));
    }
    return subject.accelerator == Accelerator::None ? "" : delegate;
}

void recordAll(Recorder& recorder, const std::vector<Event>& events)
{
    for (const auto& event : events)
        recorder.record(event);
}

/// Vela's files beside a compiled model name its layers, if they are from the same compilation.
void adoptVelaFiles(Recorder& recorder, const Path& path, const ModelInfo& model)
{
    try {
        if (const auto files = velaFilesBeside(path)) {
            checkDatabaseFits(*files, model);
            recordAll(recorder, toEvents(*files));
        }
    } catch (const BadInput& failure) {
        const auto& [code, cause, remedy] = failure.problem();
        recorder.record(noteEvent({code, "The files of Vela's beside the model were not used. " + cause, remedy}));
    }
}

/// The firmware keeps a record for each change of position or status, and can overrun a buffer that is full.
std::size_t traceRecordsFor(const ModelInfo& model)
{
    std::size_t records = 256;
    for (const auto& partition : model.partitions)
        records += partition.payload.size() / 4;
    return records;
}

/// A TFLite model anywhere but on a TI board.
void prepareTfLite(Subject& subject, const ModelPackage& package, const ModelSource& source, Board& board,
                   const JobContext& context)
{
    auto& recorder = subject.recorder;
    const auto& model = package.model();
    auto delegate = chooseAccelerator(subject, model, board);
    if (model.isCompiled() && !source.onBoard) {
        adoptVelaFiles(recorder, source.path, model);
    } else if (!model.isCompiled() && subject.accelerator == Accelerator::EthosU) {
        const auto compiled = compile(board, package.bytes(), model, recorder.run().settings.vela, context);
        recordAll(recorder, toEvents(compiled.files));
        if (compiled.model.isCompiled()) {
            recorder.record(toEvent(compiled.model));
            subject.path = board.agent().upload(compiled.bytes, compiled.model.hash, compiled.model.fileName, context);
        } else {
            auto problem = nothingForTheNpu(model.fileName, readVelaWarnings(compiled.files.console));
            problem.cause += " It is measured on the CPU.";
            recorder.record(noteEvent(problem));
            subject.accelerator = Accelerator::None;
            delegate.clear();
        }
    }
    subject.traceRecords = traceRecordsFor(*recorder.run().model);
    subject.runtime = board.runtimeRequest(recorder.run().board, ModelFormat::TfLite, delegate);
}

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

/// Decides between the C7x and the Arm cores.
void prepareForTi(Subject& subject, const ModelPackage& package, Board& board)
{
    auto& recorder = subject.recorder;
    const auto& info = recorder.run().board;
    const auto& layout = package.layout();
    const bool useNpu = recorder.run().settings.useNpu;
    const auto remedy = compileForTidlAdvice(info);
    if (useNpu && layout.lacksArtifacts)
        throw BadInput("missing-artifacts", subject.name + " lacks the artifacts that its param.yaml names.",
                       remedy + " Or leave the NPU out (--cpu) to measure the Arm cores.");
    if (useNpu && !layout.artifacts)
        recorder.record(noteEvent(
            {"no-artifacts", subject.name + " has no TIDL artifacts, so it is measured on the Arm cores.", remedy}));
    std::string delegate;
    if (useNpu && layout.artifacts) {
        subject.accelerator = Accelerator::Tidl;
        subject.cycleTableFiles = cycleTableFilesOf(layout);
        recordAll(recorder, package.describeArtifacts());
        delegate = board.config().delegate.empty() ? info.ti->tfliteDelegate : board.config().delegate;
        if (delegate.empty() && package.model().format == ModelFormat::TfLite)
            throw Failure("no-delegate", "The board lacks TI's TFLite delegate, libtidl_tfl_delegate.so.",
                          "Use TI's Edge AI image, or name the delegate's path.");
    }
    subject.runtime = board.runtimeRequest(info, package.model().format, delegate);
}

/// An ONNX model on a CPU. A board without ONNX Runtime is lent this computer's build for its processor.
void prepareOnnx(Subject& subject, Board& board, const JobContext& context)
{
    const auto& info = subject.recorder.run().board;
    subject.runtime = board.runtimeRequest(info, ModelFormat::Onnx);
    const auto library = localOnnxLibrary(info.machine);
    if (!subject.runtime["candidates"].items().empty())
        return;
    requireLocalTool(library);
    if (std::error_code error; !std::filesystem::exists(library, error))
        return;
    const auto bytes = readFile(library);
    subject.runtime.set("candidates", Json::Array{board.agent().upload(bytes, sha256(bytes), "ONNX Runtime", context)});
    subject.recorder.record(noteEvent(
        {"runtime-lent", "The board has no ONNX Runtime of its own, so npuscope's was put in its cache folder.", ""}));
}

} // namespace

void prepare(Subject& subject, const ModelSource& source, Board& board, const JobContext& context)
{
    auto& recorder = subject.recorder;
    // Unless the models take turns, the earlier ones are done with, and may make room in the board's cache.
    if (const auto& settings = recorder.run().settings; !settings.interleaved && !settings.untilStopped)
        board.agent().call(Event("release"));
    recorder.record(Event("board", board.readFacts().members()));
    const ModelPackage package(source, board.agent(), context, !recorder.run().settings.inputFiles.empty());
    const auto& model = package.model();
    const auto& layout = package.layout();
    recorder.record(toEvent(model));

    prepareInputs(subject, model, board.agent(), context);
    if (recorder.run().board.ti && !model.isCompiled())
        prepareForTi(subject, package, board);
    else if (model.format == ModelFormat::Onnx)
        prepareOnnx(subject, board, context);
    else
        prepareTfLite(subject, package, source, board, context);

    // The artifacts number the nodes as the graph stood when it was compiled, which TI's tools do at "extended".
    constexpr int extended = 2;
    const bool usesTidl = subject.accelerator == Accelerator::Tidl;
    subject.optimisationLevel = recorder.run().settings.optimisationLevel.value_or(
        usesTidl ? layout.optimisationLevel.value_or(extended) : optimisationLevels().back().second);
    if (subject.path.empty()) {
        auto place = package.place(usesTidl);
        subject.path = std::move(place.model);
        subject.artifacts = std::move(place.artifacts);
    }
}

Json requestEntry(const Subject& subject, const PlannedPass& pass, const std::string& cacheFolder)
{
    const auto& settings = subject.recorder.run().settings;
    const bool usesTidl = subject.accelerator == Accelerator::Tidl;
    // XNNPACK would merge the CPU's nodes into one. With TIDL, more threads have been seen to stall a run.
    auto runtime = subject.runtime;
    runtime.set("threads", usesTidl ? 1 : settings.threads)
        .set("xnnpack", settings.xnnpack && pass.kind != "nodes")
        .set("dimensions", toJson(settings)["dimensions"]);
    Json entry =
        Json::Object{{"path", subject.path},
                     {"delegate_options", ethosDelegateOptions(pass, subject.traceRecords)},
                     {"inputs", Json::arrayOf(subject.inputPaths)},
                     {"sends_outputs", !subject.inputPaths.empty() && subject.recorder.run().trial.outputs.empty()},
                     {"optimisation", subject.optimisationLevel},
                     {"profile_prefix", cacheFolder + "/npuscope-profile"}};
    if (usesTidl) {
        // DDR statistics are on unless switched off, and cost two remote calls inside each run.
        auto environment = runtime["environment"];
        environment.set("TIDL_RT_DDR_STATS", pass.kind == "counters" ? "1" : "0");
        if (pass.kind == "counters")
            environment.set("TIDL_RT_PERFSTATS", "1");
        runtime.set("environment", std::move(environment));
        const Json tidl =
            Json::Object{{"artifacts_folder", subject.artifacts}, {"debug_level", pass.kind == "layers" ? 1 : 0}};
        entry.set("tidl", tidl).set("delegate_options", tidl);
        if (pass.kind == "layers")
            entry.set("stray_files", Json::arrayOf(subject.cycleTableFiles));
    }
    return entry.set("runtime", std::move(runtime));
}

} // namespace npuscope
