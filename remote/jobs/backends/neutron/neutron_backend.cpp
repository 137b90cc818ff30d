#include "remote/jobs/backends/neutron/neutron_backend.h"

#include "core/accelerators/neutron/family.h"
#include "remote/jobs/backends/delegate_backend.h"

namespace npuscope {
namespace {

class NeutronBackend : public DelegateBackend {
public:
    using DelegateBackend::DelegateBackend;

    bool takes(const ModelInfo& model, const Board& board) const override
    {
        return countNeutronOperators(model) > 0 || DelegateBackend::takes(model, board);
    }

    OptionUse optionUse(const ModelPackage& package, const Board& /*board*/,
                        const RunSettings& /*settings*/) const override
    {
        return {.fixesShapes = countNeutronOperators(package.model()) > 0};
    }

    std::unique_ptr<Execution> prepare(const Preparation& preparation) const override
    {
        const auto& [recorder, package, board, context] = preparation;
        if (countNeutronOperators(package.model()) == 0)
            return DelegateBackend::prepare(preparation);
        const auto converted = package.model().fileName + " is converted for the Neutron NPU";
        if (!recorder.run().settings.useNpu)
            throw BadInput("needs-npu", converted + " and cannot run on the CPU.",
                           "Measure the unconverted model, or allow the NPU.");
        if (board.info().family == family()) {
            if (const auto obstacle = obstacleOn(board))
                throw Failure(obstacle->code, converted + ". " + obstacle->cause, obstacle->remedy);
        } else if (!neutronFamily().profile().isOwnDelegate(board.config().delegate)) {
            throw Failure("no-npu", converted + ", which this board does not have.",
                          "Connect to an i.MX 95 or 943, or measure the unconverted model.");
        }
        return prepareForNpu(preparation);
    }

protected:
    std::unique_ptr<Execution> prepareForNpu(const Preparation& preparation) const override
    {
        if (!preparation.recorder.run().settings.delegateOptions.empty())
            preparation.recorder.record(
                noteEvent({"delegate-options-ignored",
                           "The delegate options were passed on, but the Neutron delegate reads none up to BSP 6.6.52.",
                           "Check that this board's delegate has them."}));
        return DelegateBackend::prepareForNpu(preparation);
    }
};

} // namespace

const Backend& neutronBackend()
{
    static const NeutronBackend backend(neutronFamily());
    return backend;
}

} // namespace npuscope
