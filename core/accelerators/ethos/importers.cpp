#include "core/accelerators/ethos/importers.h"

#include "core/accelerators/ethos/mlia.h"
#include "core/accelerators/ethos/pmu_summary.h"
#include "core/accelerators/ethos/state.h"
#include "core/accelerators/ethos/tool_output.h"
#include "core/accelerators/ethos/vela_folder.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// How much of a compilation one of Vela's files tells.
enum class VelaDetail { None, PerLayerRows, Console, WholeFolder };

VelaDetail velaDetailOf(const OpenedRun& item)
{
    const auto& compilation = ethosState(item.run).compilation;
    if (item.importedEvents.empty() || !compilation.summary)
        return VelaDetail::None;
    if (item.run.target == "Vela output")
        return VelaDetail::WholeFolder;
    return compilation.console.empty() ? VelaDetail::PerLayerRows : VelaDetail::Console;
}

double estimatedCyclesOf(const OpenedRun& item)
{
    const auto& summary = ethosState(item.run).compilation.summary;
    return summary ? summary->metrics[metric::totalCycles].orZero() : 0;
}

bool holdsDelegateCounts(std::string_view text)
{
    return looksLikeDelegateText(text) && readDelegateText(text).readings > 0;
}

std::vector<RunEvents> importDelegateText(const ImportedText& file)
{
    return {importDelegateLog(file.path.stem(), file.text, file.errors)};
}

} // namespace

std::vector<Importer> ethosImporters()
{
    return {
        {.id = "mlia",
         .precedence = Precedence::Document,
         .recognises = looksLikeMlia,
         .import = [](const ImportedText& file) { return importMlia(file.path.filename(), file.text); },
         .mayHold = mayHoldMlia},
        {.id = "vela_summary",
         .precedence = Precedence::Document,
         .recognises = looksLikeVelaSummary,
         .import = [](const ImportedText& file) { return std::vector<RunEvents>{importVelaOutput(file.path)}; }},
        {.id = "pmu_summary",
         .precedence = Precedence::Document,
         .recognises = looksLikePmuSummary,
         .import = [](const ImportedText& file) { return importPmuSummary(file.text); }},
        // A script that compiles a model and then runs it prints Vela's estimate before the counts.
        {.id = "delegate_counts",
         .precedence = Precedence::CountsLog,
         .recognises = holdsDelegateCounts,
         .import = importDelegateText,
         .readsBothStreams = true,
         .showsResults = holdsDelegateCounts,
         .importPieces = [](const std::string& name, const NextPiece& next, const std::string& errors,
                            RunImport& into) { importDelegateLog(name, next, errors, into); }},
        importerOfRepeated(
            {"inference_runner", "Ethos-U runner log", looksLikeRunnerLog, splitRunnerLog, foldRunnerLog}),
        importerOf({"corstone", "Corstone log", RunSource::Log, looksLikeCorstoneLog, foldCorstoneLog}),
        importerOf({"vela_console", "Vela console", RunSource::Estimate, looksLikeVelaConsole, foldVelaConsole}),
        importerOf({"vela_per_layer", "Vela per-layer file", RunSource::Estimate, looksLikeVelaRows, foldVelaRows}),
        {.id = "delegate_messages",
         .precedence = Precedence::Messages,
         .recognises = looksLikeDelegateText,
         .import = importDelegateText,
         .readsBothStreams = true},
    };
}

void dropRepeatedEstimates(std::vector<OpenedRun>& runs)
{
    struct Estimate {
        VelaDetail detail;
        double cycles;
    };
    std::map<std::pair<Path, std::string>, std::vector<Estimate>> byFolderAndModel;
    for (const auto& item : runs) {
        if (const auto detail = velaDetailOf(item); detail != VelaDetail::None)
            byFolderAndModel[{item.file.parent_path(), item.run.name}].push_back({detail, estimatedCyclesOf(item)});
    }
    std::erase_if(runs, [&](const OpenedRun& item) {
        const auto detail = velaDetailOf(item);
        const auto tellsMoreOfTheSame = [&](const Estimate& other) {
            return other.detail > detail
                && std::abs(other.cycles - estimatedCyclesOf(item)) <= 1 + 0.001 * other.cycles;
        };
        return detail != VelaDetail::None
            && std::ranges::any_of(byFolderAndModel[{item.file.parent_path(), item.run.name}], tellsMoreOfTheSame);
    });
}

} // namespace npuscope
