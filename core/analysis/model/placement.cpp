#include "core/analysis/model/placement.h"

#include "core/accelerators/accelerator.h"
#include "core/analysis/model/nodes.h"
#include "core/run/delegates.h"

namespace npuscope {

Placement placementOf(const Run& run)
{
    // A log that names its runtime says whether a delegate took part.
    if (run.source == RunSource::Log && !run.runtime.name.empty())
        return placementOfDelegate(run.runtime.delegate);
    if (run.source == RunSource::Application && !run.board.npu)
        return Placement::Cpu;
    // Other imports are of an NPU.
    if (run.source != RunSource::Board && run.source != RunSource::Model)
        return Placement::Npu;
    for (const auto& node : timeNodes(run).nodes) {
        if (node.layer.placement == Placement::Gpu || node.layer.placement == Placement::Delegate)
            return node.layer.placement;
    }
    return recordOf(run).delegatedNodes(run) > 0 ? Placement::Npu : Placement::Cpu;
}

} // namespace npuscope
