#pragma once

#include "core/accelerators/delegate_npu.h"

namespace npuscope {

/// The NPU of the i.MX 95 and 943.
const DelegateNpuFamily& neutronFamily();

/// How many operators NXP's converter has made for the NPU; 0 in a model that is not converted.
int countNeutronOperators(const ModelInfo& model);

} // namespace npuscope
