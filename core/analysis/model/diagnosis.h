#pragma once

#include "core/run/run.h"

namespace npuscope {

/// Why a pass failed, from the agent's report and the vendor's own words; nothing if it did not.
std::optional<Problem> diagnose(const Pass& pass);

/// Why a compiled model cannot run on an i.MX 93's NPU, as far as the file shows.
std::optional<Problem> findIncompatibility(const ModelInfo& model);

/// Why Vela gave the NPU no operator at all.
Problem nothingForTheNpu(const std::string& model, const std::vector<CpuOperator>& operators);

/// "an abort", "a segmentation fault" and so on.
std::string signalName(int number);

} // namespace npuscope
