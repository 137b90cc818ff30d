// TIDL provider options as a fixed struct.

#include "tests/boards/ti/board_state.h"
#include "tests/boards/ti/onnx_runtime.h"

#include <cfloat>

namespace {

using namespace npuscope::standin;

struct StructOptions {
    std::int32_t debugLevel = 0;
    char artifactsFolder[512] = {};
    std::int32_t priority = 0;
    float maxPreEmptDelay = FLT_MAX;
    std::int32_t core = 1;
};
static_assert(sizeof(StructOptions) == 528);

bool hasSetDefaults = false;

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* OrtSessionsOptionsSetDefault_Tidl(StructOptions* options)
{
    *options = {};
    hasSetDefaults = true;
    return nullptr;
}

extern "C" void* OrtSessionOptionsAppendExecutionProvider_Tidl(const void* sessionOptions, const StructOptions* options)
{
    require(hasSetDefaults, "OrtSessionsOptionsSetDefault_Tidl must come first");
    const std::string_view folder(options->artifactsFolder, sizeof options->artifactsFolder);
    require(folder.find('\0') != std::string_view::npos, "artifacts_folder overflows its field");
    require(options->maxPreEmptDelay > 0, "max_pre_empt_delay was overwritten");
    attachProvider(sessionOptions, {options->artifactsFolder, options->debugLevel, options->priority, options->core});
    return nullptr;
}
// NOLINTEND(readability-identifier-naming)
