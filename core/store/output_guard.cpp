#include "core/store/output_guard.h"

#include "core/store/run_file.h"

namespace npuscope {

void checkOutputIsNoInput(const Path& output, const std::vector<Path>& inputs)
{
    constexpr auto remedy = "Choose another name for the output.";
    std::error_code error;
    if (!std::filesystem::is_regular_file(output, error))
        return;
    for (const auto& input : inputs) {
        if (std::filesystem::equivalent(output, input, error))
            throw BadInput("output-is-input", output.string() + " is an input, which the output would replace.",
                           remedy);
    }
    if (!identifyRunFile(output).id.empty())
        throw BadInput("output-is-input", output.string() + " is a run file, which the output would replace.", remedy);
}

} // namespace npuscope
