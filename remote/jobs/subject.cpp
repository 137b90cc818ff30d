#include "remote/jobs/subject.h"

#include "core/analysis/diagnosis.h"
#include "core/model/tflite_reader.h"
#include "core/text/strings.h"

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

} // namespace

void prepare(Subject& subject, const ModelSource& source, Board& board, const JobContext& context)
{
    subject.recorder.record(Event("board", board.readFacts().members()));
    auto [bytes, path] =
        source.onBoard ? board.agent().download(source.path, context) : std::pair(readFile(source.path), std::string());
    const auto model = readTfLite(bytes, source.fileName());
    subject.recorder.record(toEvent(model));
    chooseAccelerator(subject, model, board);
    subject.path = path.empty() ? board.agent().upload(bytes, model.hash, model.fileName, context) : path;
}

} // namespace npuscope
