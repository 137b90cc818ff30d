#pragma once

#include "core/accelerators/accelerator.h"

namespace npuscope {

std::unique_ptr<AcceleratorRecord> makeTidlRecord();

} // namespace npuscope
