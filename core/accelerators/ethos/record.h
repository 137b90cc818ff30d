#pragma once

#include "core/accelerators/accelerator.h"

namespace npuscope {

std::unique_ptr<AcceleratorRecord> makeEthosRecord();

} // namespace npuscope
