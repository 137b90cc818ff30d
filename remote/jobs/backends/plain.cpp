#include "remote/jobs/backends/plain.h"

#include "core/events/sha256.h"
#include "remote/jobs/local_tools.h"

namespace npuscope {
namespace {

/// A board without ONNX Runtime is lent this computer's build for its processor.
void lendOnnxRuntime(Execution& execution, const Preparation& preparation)
{
    const auto library = localOnnxLibrary(preparation.board.info().machine);
    requireLocalTool(library);
    if (std::error_code error; !std::filesystem::exists(library, error))
        return;
    const auto bytes = readFile(library);
    const auto path = preparation.board.agent().upload(bytes, sha256(bytes), "ONNX Runtime", preparation.context);
    execution.runtime.set("candidates", Json::Array{path});
    preparation.recorder.record(noteEvent(
        {"runtime-lent", "The board has no ONNX Runtime of its own, so npuscope's was put in its cache folder.", ""}));
}

class PlainBackend : public Backend {
public:
    std::string_view family() const override { return {}; }
    bool takes(const ModelInfo& /*model*/, const Board& /*board*/) const override { return true; }

    std::unique_ptr<Execution> prepare(const Preparation& preparation) const override
    {
        auto execution = std::make_unique<Execution>();
        const bool isOnnx = preparation.package.model().format == ModelFormat::Onnx;
        const bool usesDelegate = !isOnnx && preparation.recorder.run().settings.useNpu;
        prepareAsItIs(*execution, preparation, usesDelegate ? preparation.board.delegatePath() : "");
        if (isOnnx && execution->runtime["candidates"].items().empty())
            lendOnnxRuntime(*execution, preparation);
        return execution;
    }
};

} // namespace

const Backend& plainBackend()
{
    static const PlainBackend backend;
    return backend;
}

void prepareAsItIs(Execution& execution, const Preparation& preparation, const std::string& delegate)
{
    execution.runtime = preparation.board.runtimeRequest(preparation.package.model().format, delegate);
    execution.path = preparation.package.place(false).model;
}

} // namespace npuscope
