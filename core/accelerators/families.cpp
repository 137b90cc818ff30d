#include "core/accelerators/accelerator.h"

#include "core/accelerators/ethos/family.h"
#include "core/accelerators/tidl/family.h"

namespace npuscope {

const std::vector<const AcceleratorFamily*>& acceleratorFamilies()
{
    static const std::vector families{
        &ethosFamily(),
        &tidlFamily(),
    };
    return families;
}

} // namespace npuscope
