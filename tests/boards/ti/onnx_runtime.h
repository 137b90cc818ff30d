#pragma once

#include "tests/boards/ti/tidl_runtime.h"

#include <string>

/// What the files that export TI's additions to ONNX Runtime need from the forwarding library.
namespace npuscope::standin {

struct ProviderOptions {
    std::string artifactsFolder;
    int debugLevel = 0;
    int priority = 0;
    int core = 1;
};

/// Sessions made from `sessionOptions` will use TIDL.
void attachProvider(const void* sessionOptions, const ProviderOptions& options);

/// All zero for a session without TIDL.
BenchmarkData latestRunOf(const void* session);

} // namespace npuscope::standin
