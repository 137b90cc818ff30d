#pragma once

#include "core/accelerators/ethos/vela_output.h"
#include "core/run/npu_spec.h"

/// What an estimate tells of the system that it was made for.
namespace npuscope {

/// 1000 or 1024. Vela's older versions count GB and MB in the first and its newer ones in the second, and no summary
/// says which. It shows in a memory that runs at the NPU's clock, whose peak is a whole number of ports.
std::optional<double> kilobyteOf(const VelaSummary& summary);

/// From the memories in use among Vela's figures.
ExternalMemory externalMemoryIn(const Metrics& figures);

/// The NPU that the summary names, with the memory and the peaks that it and the rows give.
NpuSpec npuOfEstimate(const VelaSummary& summary, const VelaRows& table);

} // namespace npuscope
