#include "ui/dialogs/save_model_dialogs.h"

#include "core/analysis/compare/tuning.h"
#include "core/events/sha256.h"
#include "remote/jobs/tune_job.h"
#include "ui/dialogs/simple_dialogs.h"

namespace npuscope {
namespace {

/// A run may come from anywhere, so the name that it gives counts only inside the workspace's folder of variants.
std::optional<std::string> readVariantFile(const Workspace& workspace, const Path& name, const std::string& hash)
{
    try {
        auto bytes = readFile(workspace.variantsFolder() / name.filename());
        return sha256(bytes) == hash ? std::optional(std::move(bytes)) : std::nullopt;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

void offerModelFile(QWidget* parent, const Path& name, std::optional<std::string> bytes, const char* remedy)
{
    if (!bytes) {
        showProblem(parent, {"file-gone", "This computer no longer has the file of that run.", remedy});
        return;
    }
    askWhereToSave(parent, name.filename(), "TFLite models (*.tflite)",
                   [content = std::move(*bytes)](const Path& path) { writeFile(path, content); });
}

} // namespace

bool wasCompiledForRun(const Result& result)
{
    return (result.source == RunSource::Board || result.source == RunSource::Estimate) && result.model
        && result.model->isCompiled() && !sourceHashOf(result).empty() && sourceHashOf(result) != result.model->hash;
}

void askToSaveCompiledModel(QWidget* parent, const Workspace& workspace, const Result& result)
{
    const auto name =
        compiledFileName(result.variant ? Path(result.variant->fileName).stem().string() : safeFileName(result.name));
    auto bytes = compiledFileOf(result);
    if (!bytes && result.model)
        bytes = readVariantFile(workspace, name, result.model->hash);
    offerModelFile(parent, name, std::move(bytes), "Run the model again, which compiles it again.");
}

void askToSaveRewrittenModel(QWidget* parent, const Workspace& workspace, const Variant& variant)
{
    offerModelFile(parent, variant.fileName, readVariantFile(workspace, variant.fileName, variant.hash),
                   "Try the changes again.");
}

} // namespace npuscope
