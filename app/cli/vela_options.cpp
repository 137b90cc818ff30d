#include "app/cli/vela_options.h"

#include "core/store/files.h"
#include "core/text/strings.h"
#include "remote/jobs/backends/backend.h"

namespace npuscope::cli {

const std::vector<Option>& velaOptions()
{
    static const std::vector<Option> options{
        {"vela", "which", "auto (the board's if it has one), board, bundled, or the path of your own (auto)."},
        {"vela-core", "core", "python, as on NXP's images, or regor (python)."},
        {"optimise", "goal", "performance or size (performance)."},
        {"cache-size", "bytes", "SRAM that the model may use (393216, all of it)."},
    };
    return options;
}

VelaSettings velaSettingsFrom(const Arguments& arguments)
{
    const auto program = arguments.text("vela", "auto");
    return {.program = contains(program, "/") ? std::filesystem::absolute(program).string() : program,
            .usesRegor = arguments.choice("vela-core", {"python", "regor"}) == "regor",
            .optimisesForSize = arguments.choice("optimise", {"performance", "size"}) == "size",
            .cacheBytes =
                arguments.wholeNumber("cache-size", {1, static_cast<double>(modelCompiler().largestCacheBytes)}, 0)};
}

} // namespace npuscope::cli
