#include "core/accelerators/ethos/vela_folder.h"

#include "core/accelerators/ethos/delegated_work.h"
#include "core/accelerators/ethos/layer_map.h"
#include "core/accelerators/ethos/qread.h"
#include "core/accelerators/ethos/state.h"
#include "core/model/tflite_reader.h"
#include "core/session/fold.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

namespace fs = std::filesystem;

std::string textIfThere(const Path& path)
{
    std::error_code error;
    return fs::is_regular_file(path, error) ? importedText(readFile(path)) : "";
}

std::optional<ModelInfo> modelIfThere(const Path& path)
{
    std::error_code error;
    return fs::is_regular_file(path, error) ? std::optional(readTfLite(readFile(path), path.filename())) : std::nullopt;
}

/// Rows need not add up to the total, but each states its share of that total.
bool areSharesOf(const VelaRows& table, double total)
{
    if (table.isOfIdleSubgraph())
        return total > 0;
    const double cycles = table.sum(&VelaRow::cycles);
    const auto isNear = [&](double other) { return std::abs(other - total) <= 1 + 0.001 * total; };
    return isNear(cycles) || (table.share() > 0 && isNear(cycles / table.share() * 100));
}

/// Vela overwrites only the files that it is asked for, so a folder can hold leftovers of an earlier compilation.
void checkEstimatesAgree(const Compilation& compilation, const LayerMap* map)
{
    const auto& summary = compilation.summary;
    const auto& table = compilation.estimates;
    const bool isOfOtherTotal =
        summary && !table.rows.empty() && !areSharesOf(table, summary->metrics[metric::totalCycles].orZero());
    if (isOfOtherTotal || (map && map->operations.size() == 1 && map->hasForeignRows))
        throw BadInput("vela-files-mismatch",
                       "Vela's summary, per-layer file and debug database are not all from one compilation.",
                       "Compile the model again into an empty folder.");
}

/// A log does not say which model it is from.
void checkTraceFits(const Run& run, const ModelInfo& model)
{
    const auto streams = decodeStreams(model);
    const auto jobs = delegatedWorkOf(run, model).jobs;
    for (const auto& pass : ethosState(run).passes) {
        const auto& logged = pass.inferences;
        const auto readings = logged.isLogged() ? logged.readings() : NpuInference{};
        for (std::size_t index = 0; index < std::min(jobs.size(), readings.size()); ++index) {
            const auto trace = ownTrace(logged.traceOf(readings[index]), readings[index].cycles);
            if (const auto& partition = jobs[index].partition; partition && !couldBeTraceOf(streams[*partition], trace))
                throw BadInput("streams-differ",
                               "The trace in " + run.name + " does not follow the command stream of " + model.fileName
                                   + ".",
                               "Give the compiled model that the log was made with.");
        }
    }
}

std::string stemBefore(const Path& path, std::string_view suffix)
{
    const auto name = path.filename().string();
    return name.substr(0, name.rfind(suffix));
}

/// A summary's name ends in the system configuration.
std::vector<Path> summariesIn(const Path& folder, const std::string& stem)
{
    std::vector<Path> summaries;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        if (entry.path().filename().string().starts_with(stem + "_summary_"))
            summaries.push_back(folder / entry.path().filename());
    }
    return summaries;
}

} // namespace

VelaFiles velaFilesIn(const Path& folder, const std::string& stem)
{
    VelaFiles files{.perLayer = textIfThere(folder / (stem + "_per-layer.csv")),
                    .debugDatabase = textIfThere(folder / (stem + "_debug.xml")),
                    .console = textIfThere(folder / (stem + "_console.txt"))};
    // Of several, none can be known to be this compilation's.
    if (const auto summaries = summariesIn(folder, stem); summaries.size() == 1)
        files.summary = textIfThere(summaries[0]);
    return files;
}

std::optional<VelaFiles> velaFilesBeside(const Path& compiledModel)
{
    auto files = velaFilesIn(compiledModel.parent_path(), stemBefore(compiledModel, "_vela."));
    return files.debugDatabase.empty() ? std::nullopt : std::optional(std::move(files));
}

std::vector<Event> importVelaOutput(const Path& summaryFile)
{
    const auto summary = textIfThere(summaryFile);
    const auto isNamedByVela = contains(summaryFile.filename().string(), "_summary_");
    const auto stem = isNamedByVela ? stemBefore(summaryFile, "_summary_") : readVelaSummary(summary).network;
    auto files = isNamedByVela ? velaFilesIn(summaryFile.parent_path(), stem) : VelaFiles{};
    files.summary = summary;

    std::vector events{runHeader(stem, RunSource::Estimate, "Vela output")};
    if (const auto model =
            isNamedByVela ? modelIfThere(summaryFile.parent_path() / (stem + "_vela.tflite")) : std::nullopt) {
        events.push_back(toEvent(*model));
        files.version = model->velaVersion;
    }
    std::ranges::move(toEvents(files), std::back_inserter(events));
    events.push_back(endEvent());
    checkEstimatesAgree(ethosState(fold(events)).compilation, nullptr);
    return events;
}

std::optional<Path> velaSummaryBeside(const Path& path)
{
    for (const std::string_view suffix : {"_per-layer.csv", "_console.txt"}) {
        if (!path.filename().string().ends_with(suffix))
            continue;
        const auto stem = stemBefore(path, suffix);
        if (const auto summaries = summariesIn(path.parent_path(), stem);
            summaries.size() == 1 && looksLikeVelaSummary(textIfThere(summaries[0])))
            return summaries[0];
    }
    return std::nullopt;
}

std::vector<Path> velaFilesReadWith(const Path& path)
{
    for (const std::string_view suffix : {"_summary_", "_vela.", "_debug."}) {
        if (!contains(path.filename().string(), suffix))
            continue;
        const auto stem = stemBefore(path, suffix);
        auto files = summariesIn(path.parent_path(), stem);
        for (const auto* ending : {"_per-layer.csv", "_debug.xml", "_console.txt", "_vela.tflite"})
            files.push_back(path.parent_path() / (stem + ending));
        return files;
    }
    return {};
}

void checkDatabaseFits(const VelaFiles& files, const ModelInfo& model)
{
    const auto compilation = ethosState(fold(toEvents(files))).compilation;
    const auto map = mapLayers(decodeStreams(model), compilation);
    checkEstimatesAgree(compilation, &map);
}

std::vector<Event> layerInfoFrom(const Path& file, const Run& run)
{
    const auto bytes = readFile(file);
    const bool hasStreams = run.model && run.model->isCompiled();
    std::optional<ModelInfo> model;
    std::optional<VelaFiles> files;
    if (looksLikeTfLite(bytes)) {
        model = readTfLite(bytes, file.filename());
        files = velaFilesBeside(file);
        if (hasStreams && !haveSameStreams(*model, *run.model))
            throw BadInput("streams-differ", file.string() + " does not have the command stream of the model that ran.",
                           "Give that very model, its debug database, or the uncompiled original.");
    } else if (const auto text = importedText(bytes); looksLikeDebugDatabase(text)) {
        const auto stem = stemBefore(file, "_debug.");
        files = velaFilesIn(file.parent_path(), stem);
        files->debugDatabase = text;
        model = hasStreams ? *run.model : modelIfThere(file.parent_path() / (stem + "_vela.tflite"));
    } else {
        throw BadInput("bad-layer-info", file.string() + " is neither a TFLite model nor a Vela debug database.",
                       "Give the original .tflite, the compiled one, or NAME_debug.xml.");
    }
    if (!model || !model->isCompiled())
        throw BadInput("bad-layer-info",
                       "A debug database can be checked only against the compiled model, which " + run.name
                           + " does not hold.",
                       "Give the compiled model first, and then this file (--layer-info for each).");

    std::vector<Event> events;
    if (files) {
        checkDatabaseFits(*files, *model);
        events = toEvents(*files);
    }
    if (!hasStreams) {
        checkTraceFits(run, *model);
        events.insert(events.begin(), toEvent(*model));
    }
    return events;
}

} // namespace npuscope
