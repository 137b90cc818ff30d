// TIDL provider options as keys and values.

#include "tests/boards/ti/board_state.h"
#include "tests/boards/ti/onnx_runtime.h"

#include <algorithm>

namespace {

using namespace npuscope::standin;

struct KeyValueOptions {
    struct {
        char key[512];
        char value[512];
    } pairs[24];
    std::int32_t count;
};
static_assert(sizeof(KeyValueOptions) == 24580);

constexpr std::array<std::string_view, 7> knownKeys{"artifacts_folder",          "debug_level", "priority",
                                                    "max_pre_empt_delay",        "core_number", "core_start_idx",
                                                    "advanced_options:flow_ctrl"};

bool hasInitialized = false;

void requireInitialized(const KeyValueOptions& options)
{
    require(hasInitialized && options.count >= 0 && options.count <= std::ssize(options.pairs),
            "OrtSessionOptionsInitialize_Tidl must come first");
}

std::string valueOf(const KeyValueOptions& options, std::string_view key, const char* fallback = "")
{
    requireInitialized(options);
    for (int index = options.count - 1; index >= 0; --index) {
        if (options.pairs[index].key == key)
            return options.pairs[index].value;
    }
    return fallback;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* OrtSessionOptionsInitialize_Tidl(KeyValueOptions* options)
{
    *options = {};
    hasInitialized = true;
    return nullptr;
}

extern "C" void* OrtSessionOptionsSet_Tidl(KeyValueOptions* options, const char* key, const char* value)
{
    requireInitialized(*options);
    require(options->count < std::ssize(options->pairs), "too many options");
    require(std::find(knownKeys.begin(), knownKeys.end(), key) != knownKeys.end(),
            std::string("no option is named ") + key);
    auto& pair = options->pairs[options->count++];
    require(std::string_view(value).size() < sizeof pair.value, "an option's value overflows its field");
    std::string_view(key).copy(pair.key, sizeof pair.key);
    std::string_view(value).copy(pair.value, sizeof pair.value);
    return nullptr;
}

extern "C" void* OrtSessionOptionsGet_Tidl(const KeyValueOptions* options, const char* key, char* value,
                                           std::size_t size)
{
    static_cast<void>(std::snprintf(value, size, "%s", valueOf(*options, key).c_str()));
    return nullptr;
}

extern "C" void* OrtSessionOptionsAppendExecutionProvider_Tidl(const void* sessionOptions,
                                                               const KeyValueOptions* options)
{
    const auto number = [&](const char* key, const char* fallback) {
        return std::stoi(valueOf(*options, key, fallback));
    };
    attachProvider(sessionOptions,
                   {valueOf(*options, "artifacts_folder"), number("debug_level", "0"), number("priority", "0"),
                    number("core_number", "1")});
    return nullptr;
}
// NOLINTEND(readability-identifier-naming)
