#include "core/accelerators/accelerator.h"

#include "core/accelerators/ethos/family.h"
#include "core/accelerators/neutron/family.h"
#include "core/accelerators/tidl/family.h"
#include "core/accelerators/vx/family.h"

namespace npuscope {

const std::vector<const AcceleratorFamily*>& acceleratorFamilies()
{
    static const std::vector<const AcceleratorFamily*> families{
        &ethosFamily(),
        &tidlFamily(),
        &vxFamily(),
        &neutronFamily(),
    };
    return families;
}

} // namespace npuscope
