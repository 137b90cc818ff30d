#include "core/accelerators/ethos/family.h"

#include "core/accelerators/ethos/board_facts.h"
#include "core/accelerators/ethos/compiled_model.h"
#include "core/accelerators/ethos/failures.h"
#include "core/accelerators/ethos/fold.h"
#include "core/accelerators/ethos/importers.h"
#include "core/accelerators/ethos/pmu_events.h"
#include "core/accelerators/ethos/record.h"
#include "core/accelerators/ethos/vela_folder.h"

namespace npuscope {
namespace {

class EthosFamily : public AcceleratorFamily {
public:
    std::string_view id() const override { return "ethos"; }

    FactsToAsk factsToAsk() const override { return ethosFactsToAsk(); }

    void readFacts(const Json& facts, BoardInfo& board) const override
    {
        if (const auto vela = velaOnBoard(facts); !vela.empty())
            board.tools.emplace_back("Vela", vela);
        if (!hasEthosU(facts))
            return;
        board.family = id();
        describeEthosBoard(facts, board);
    }

    std::optional<Problem> explainFailure(const Pass& pass) const override { return explainEthosFailure(pass); }
    const CounterSet* counters() const override { return &pmu::counterSet(); }

    bool claims(const Event& event) const override { return isEthosEvent(event); }
    std::unique_ptr<AcceleratorRecord> makeRecord() const override { return makeEthosRecord(); }

    std::vector<Importer> importers() const override { return ethosImporters(); }
    std::optional<Path> mainFileOf(const Path& file) const override { return velaSummaryBeside(file); }
    std::vector<Path> filesReadWith(const Path& file) const override { return velaFilesReadWith(file); }
    void dropRepeatedRuns(std::vector<OpenedRun>& runs) const override { dropRepeatedEstimates(runs); }

    std::optional<Problem> explainUselessFile(const Path& file) const override
    {
        if (!file.string().ends_with("_debug.xml"))
            return std::nullopt;
        return onlyNamesLayers(file);
    }

    std::optional<Problem> findIncompatibility(const ModelInfo& model) const override
    {
        return findImx93Incompatibility(model);
    }

    bool readCompiledModel(const CustomContent& content, ModelInfo& model) const override
    {
        return readVelaContent(content, model);
    }
};

} // namespace

const AcceleratorFamily& ethosFamily()
{
    static const EthosFamily family;
    return family;
}

} // namespace npuscope
