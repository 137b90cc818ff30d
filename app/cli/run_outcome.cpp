#include "app/cli/run_outcome.h"

#include "app/cli/arguments.h"
#include "app/cli/terminal.h"
#include "core/figures/captions.h"
#include "core/figures/tables.h"
#include "core/session/output_guard.h"
#include "core/store/model_files.h"
#include "core/text/strings.h"
#include "core/writers/report.h"
#include "remote/jobs/tune_job.h"

namespace npuscope::cli {
namespace {

/// A line for each model, with the signature and the inputs that its time belongs to.
std::string describeCalls(const Results& results)
{
    std::string text;
    for (const auto& result : results) {
        if (!result->model || result->model->inputs.empty() || result->status == RunStatus::Failed)
            continue;
        const auto& model = *result->model;
        const auto signature = model.signature.empty() ? "" : "signature " + describeSignature(model) + ", ";
        text += "  " + printable(result->name + ": " + signature + "at " + describeTensors(model.inputs)) + "\n";
    }
    return text.empty() ? "" : "\n" + text;
}

} // namespace

std::vector<NamedModel> modelsNamedBy(const std::vector<std::string>& operands)
{
    std::vector<NamedModel> models;
    std::vector<std::string> names;
    const auto add = [&](const ModelSource& source) {
        names.push_back(uniqueName(source.name(), names));
        models.push_back({names.back(), source});
    };
    for (const auto& operand : operands) {
        const auto source = ModelSource::parse(operand);
        if (std::error_code error; source.onBoard || !std::filesystem::is_directory(source.path, error)) {
            add(source);
            continue;
        }
        const auto before = models.size();
        for (const auto& model : modelsUnder(source.path))
            add({model});
        if (models.size() == before)
            throw BadInput("empty-folder", operand + " holds no .tflite or .onnx files.", "Check the folder.");
    }
    return models;
}

void saveCompiledModels(const Results& results, const MeasureRequest& request, const Path& folder)
{
    std::vector<Path> inputs;
    inputs.reserve(request.models.size());
    for (const auto& model : request.models)
        inputs.emplace_back(model.source.path);
    std::vector<std::string> stems;
    for (const auto& result : results) {
        const auto compiled = compiledFileOf(*result);
        if (!compiled) {
            complain(result->name + ": npuscope compiled nothing for this run, so there is no file to save.");
            continue;
        }
        stems.push_back(uniqueName(safeFileName(result->name), stems));
        const auto file = folder / compiledFileName(stems.back());
        checkOutputIsNoInput(file, inputs);
        makeFolder(folder);
        writeFile(file, *compiled);
        complain("Saved " + file.string());
    }
}

int conclude(const Results& results, const MeasureRequest& request)
{
    if (!results.empty())
        deliver(alignedText(modelsTable(results, ColumnSet::Summary)) + describeCalls(results) + "\n  "
                + printable(footerFor(results)) + "\n");
    bool anyFailed = results.size() < request.models.size();
    bool anyBadInput = false;
    for (const auto& result : results) {
        for (const auto& finding : result->findings) {
            if (finding.severity != Severity::Info)
                complain(result->name + ": " + finding.message);
        }
        if (result->status == RunStatus::Complete)
            continue;
        if (result->hasBadInput)
            anyBadInput = true;
        else
            anyFailed = true;
    }
    if (anyFailed)
        return failed;
    return anyBadInput ? badInput : done;
}

} // namespace npuscope::cli
