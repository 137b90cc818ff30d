#include "remote/jobs/subject.h"

#include "core/analysis/diagnosis.h"
#include "core/model/tflite_reader.h"
#include "core/store/layer_info.h"
#include "core/text/strings.h"
#include "remote/jobs/vela.h"

namespace npuscope {
namespace {

void chooseAccelerator(Subject& subject, const ModelInfo& model, const Board& board)
{
    const auto& run = subject.recorder.run();
    const auto delegate = board.delegatePath(run.board);
    const auto obstacle = findEthosObstacle(run.board, delegate);
    const auto use = [&](Accelerator accelerator) {
        subject.accelerator = accelerator;
        subject.delegate = delegate;
    };
    if (model.isCompiled()) {
        if (const auto incompatibility = findIncompatibility(model))
            throw BadInput(*incompatibility);
        if (obstacle)
            throw Failure(obstacle->code, model.fileName + " is compiled for the Ethos-U. " + obstacle->cause,
                          obstacle->remedy);
        if (!run.settings.useNpu)
            throw BadInput("needs-npu", model.fileName + " is compiled for the Ethos-U and cannot run on the CPU.",
                           "Measure the uncompiled model, or allow the NPU.");
        use(Accelerator::EthosU);
    } else if (!run.settings.useNpu) {
        return;
    } else if (!delegate.empty() && !contains(lowered(Path(delegate).filename().string()), "ethos")) {
        use(Accelerator::Other);
    } else if (!obstacle) {
        use(Accelerator::EthosU);
    } else if (run.board.hasEthosU || !delegate.empty()) {
        subject.recorder.record(noteEvent(
            {obstacle->code, obstacle->cause + " The model is measured on the CPU instead.", obstacle->remedy}));
    }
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

} // namespace

void prepare(Subject& subject, const ModelSource& source, Board& board, const JobContext& context)
{
    auto& recorder = subject.recorder;
    recorder.record(Event("board", board.readFacts().members()));
    auto [bytes, path] =
        source.onBoard ? board.agent().download(source.path, context) : std::pair(readFile(source.path), std::string());
    auto model = readTfLite(bytes, source.fileName());
    recorder.record(toEvent(model));
    chooseAccelerator(subject, model, board);

    if (model.isCompiled() && !source.onBoard) {
        adoptVelaFiles(recorder, source.path, model);
    } else if (!model.isCompiled() && subject.accelerator == Accelerator::EthosU) {
        auto compiled = compile(board, bytes, model, recorder.run().settings.vela, context);
        recordAll(recorder, toEvents(compiled.files));
        if (compiled.model.isCompiled()) {
            bytes = std::move(compiled.bytes);
            model = std::move(compiled.model);
            path.clear();
            recorder.record(toEvent(model));
        } else {
            auto problem = nothingForTheNpu(model.fileName, readVelaWarnings(compiled.files.console));
            problem.cause += " It is measured on the CPU.";
            recorder.record(noteEvent(problem));
            subject.accelerator = Accelerator::None;
            subject.delegate.clear();
        }
    }
    subject.traceRecords = traceRecordsFor(model);
    subject.path = path.empty() ? board.agent().upload(bytes, model.hash, model.fileName, context) : path;
}

} // namespace npuscope
