#include "core/accelerators/tidl/family.h"

#include "core/accelerators/tidl/analysis.h"
#include "core/accelerators/tidl/fold.h"
#include "core/accelerators/tidl/model_folder.h"
#include "core/accelerators/tidl/record.h"
#include "core/accelerators/tidl/tool_output.h"
#include "core/readers/tool_output.h"
#include "core/store/files.h"
#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

constexpr const char* parametersFile = "param.yaml";

bool holdsLayerCycles(std::string_view text)
{
    return looksLikeTidlText(text) && (contains(text, "Layer Cycles") || startsWithCycleTable(text));
}

/// benchmark_model's own figures are worth more than the runtime's messages, unless those have layers.
bool isTidlLog(std::string_view text)
{
    return holdsLayerCycles(text) || (looksLikeTidlText(text) && !looksLikeBenchmarkLog(text));
}

class TidlFamily : public AcceleratorFamily {
public:
    std::string_view id() const override { return "tidl"; }

    void readFacts(const Json& facts, BoardInfo& board) const override
    {
        if (const auto ti = readTiFacts(facts)) {
            board.family = id();
            describeTiBoard(*ti, facts, board);
        }
    }

    void readRuntimeFacts(const Json& facts, RuntimeInfo& runtime) const override
    {
        if (auto abi = facts["tidl_abi"].text(); !abi.empty()) {
            runtime.provider = "TIDL";
            runtime.providerAbi = std::move(abi);
        }
    }

    std::optional<Problem> explainFailure(const Pass& pass) const override { return explainTidlFailure(pass); }

    bool claims(const Event& event) const override { return isTidlEvent(event); }
    std::unique_ptr<AcceleratorRecord> makeRecord() const override { return makeTidlRecord(); }

    std::vector<Importer> importers() const override
    {
        return {
            {.id = "tidl_log",
             .precedence = Precedence::LayerLog,
             .recognises = isTidlLog,
             .import =
                 [](const ImportedText& file) {
                     return std::vector<RunEvents>{importTidlLog(file.path.stem(), file.text)};
                 },
             .mayHold = looksLikeTidlText,
             .showsResults = holdsLayerCycles,
             .importPieces = [](const std::string& name, const NextPiece& next, const std::string& /*errors*/,
                                RunImport& into) { importTidlLog(name, next, into); }},
            {.id = "ti_data_sheet",
             .recognises = looksLikeTiDataSheet,
             .import = [](const ImportedText& file) { return importTiDataSheet(file.text); }},
            importerOf({"perfsim", "TIDL estimate", RunSource::Estimate, looksLikePerfSim, foldPerfSim}),
            importerOf({"tracer_table", "Tracer table", RunSource::Pipeline, looksLikeTracerTable, foldTracerTable}),
            importerOf({"perf_stats", "perf_stats", RunSource::System, looksLikePerfStats, foldPerfStats}),
        };
    }

    std::vector<Path> filesReadWith(const Path& file) const override
    {
        const std::string names = ".layer_info.txt";
        const std::string details = "_netLog.txt";
        const auto path = file.string();
        if (path.ends_with(names))
            return {path.substr(0, path.size() - names.size()) + details};
        if (path.ends_with(details))
            return {path.substr(0, path.size() - details.size()) + names};
        return {};
    }

    std::optional<Problem> explainUselessFile(const Path& file) const override
    {
        if (!filesReadWith(file).empty())
            return onlyNamesLayers(file);
        if (file.filename() == "result.yaml")
            return Problem{finding::unknownFile,
                           file.string() + " has the times of an emulation on a PC, which say nothing of a board.",
                           "Measure the model's folder on a board."};
        return std::nullopt;
    }

    std::vector<std::string> modelFolderMarks() const override
    {
        return {parametersFile, "allowedNode.txt", "artifacts/allowedNode.txt"};
    }

    bool describeModelFolder(const std::string& name, const std::vector<std::string>& files, const FolderReader& read,
                             ModelFolder& folder) const override
    {
        const auto textOf = [&](const std::string& file) {
            return std::ranges::count(files, file) > 0 ? read(file) : "";
        };
        folder = describeTiFolder(name, files, textOf(parametersFile), textOf("config.yaml"));
        return true;
    }
};

} // namespace

const AcceleratorFamily& tidlFamily()
{
    static const TidlFamily family;
    return family;
}

} // namespace npuscope
