#include "core/accelerators/neutron/family.h"

#include "core/run/run.h"

#include <algorithm>

namespace npuscope {

namespace embedded {
std::string_view imx95Profile();
} // namespace embedded

namespace {

class NeutronRecord : public DelegateNpuRecord {
public:
    using DelegateNpuRecord::DelegateNpuRecord;

    int delegatedNodes(const Run& run) const override
    {
        // The converter's operators can run nowhere else, so it takes no nodes pass to place them.
        const int converted = run.model && usesOwnDelegate(run) ? countNeutronOperators(*run.model) : 0;
        return converted > 0 ? converted : DelegateNpuRecord::delegatedNodes(run);
    }
};

class NeutronFamily : public DelegateNpuFamily {
public:
    std::string_view id() const override { return "neutron"; }
    const DelegateNpuProfile& profile() const override { return m_profile; }

    std::unique_ptr<AcceleratorRecord> makeRecord() const override
    {
        return std::make_unique<NeutronRecord>(m_profile);
    }

private:
    DelegateNpuProfile m_profile = DelegateNpuProfile::parse(embedded::imx95Profile());
};

} // namespace

const DelegateNpuFamily& neutronFamily()
{
    static const NeutronFamily family;
    return family;
}

int countNeutronOperators(const ModelInfo& model)
{
    // The second kind brings firmware of its own.
    return static_cast<int>(std::ranges::count_if(
        model.nodes, [](const NodeInfo& node) { return node.type == "NeutronGraph" || node.type == "NeutronOp"; }));
}

} // namespace npuscope
