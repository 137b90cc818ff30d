#pragma once

#include "core/accelerators/accelerator.h"

namespace npuscope {

/// TI's C7x, behind the TIDL runtime.
const AcceleratorFamily& tidlFamily();

} // namespace npuscope
