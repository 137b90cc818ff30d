#pragma once

#include "core/accelerators/accelerator.h"

namespace npuscope {

/// Arm's Ethos-U, on NXP's i.MX 93 and in Arm's tools.
const AcceleratorFamily& ethosFamily();

} // namespace npuscope
