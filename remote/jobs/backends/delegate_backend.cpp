#include "remote/jobs/backends/delegate_backend.h"

#include "remote/jobs/backends/plain.h"

namespace npuscope {

bool DelegateBackend::takes(const ModelInfo& model, const Board& board) const
{
    const auto& named = board.config().delegate;
    return board.info().family == family() && !model.isCompiled()
        && (named.empty() || m_family.profile().isOwnDelegate(named));
}

std::unique_ptr<Execution> DelegateBackend::prepare(const Preparation& preparation) const
{
    auto& recorder = preparation.recorder;
    if (!recorder.run().settings.useNpu)
        return plainBackend().prepare(preparation);
    if (const auto& model = preparation.package.model(); model.format != ModelFormat::TfLite) {
        recorder.record(
            noteEvent({"needs-tflite",
                       model.fileName + " is an ONNX model, and npuscope uses the " + m_family.profile().npu.name
                           + " NPU only through TFLite. It is measured on the CPU.",
                       "Convert it to an int8 TFLite model."}));
        return plainBackend().prepare(preparation);
    }
    const auto obstacle = obstacleOn(preparation.board);
    if (!obstacle)
        return prepareForNpu(preparation);
    recorder.record(
        noteEvent({obstacle->code, obstacle->cause + " The model is measured on the CPU instead.", obstacle->remedy}));
    auto execution = std::make_unique<Execution>();
    prepareAsItIs(*execution, preparation, "");
    return execution;
}

std::vector<Problem> DelegateBackend::findObstacles(const Board& board, const RuntimeInfo& /*runtime*/) const
{
    if (auto obstacle = obstacleOn(board))
        return {std::move(*obstacle)};
    return {};
}

std::unique_ptr<Execution> DelegateBackend::prepareForNpu(const Preparation& preparation) const
{
    return plainBackend().prepare(preparation);
}

std::optional<Problem> DelegateBackend::obstacleOn(const Board& board) const
{
    return findDelegateObstacle(m_family.profile(), board.facts(), board.delegatePath());
}

} // namespace npuscope
