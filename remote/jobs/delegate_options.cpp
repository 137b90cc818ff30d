#include "remote/jobs/delegate_options.h"

#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {

void checkDelegateOptionsApply(const MeasureRequest& request, Board& board)
{
    if (request.settings.delegateOptions.empty())
        return;
    if (!request.settings.useNpu)
        throw BadInput(noDelegateForOptions("the NPU is left out"));
    const auto isOnnx = [](const NamedModel& model) { return lowered(model.source.fileName()).ends_with(".onnx"); };
    if (std::ranges::all_of(request.models, isOnnx))
        throw BadInput(noDelegateForOptions("ONNX models run without one"));
    board.readFacts();
    if (board.delegatePath().empty())
        throw BadInput(noDelegateForOptions("the board has none for an NPU, and none is named"));
}

Problem noDelegateForOptions(const std::string& reason)
{
    return {"unused-delegate-option", "No TFLite delegate gets the delegate options: " + reason + ".",
            "Remove the options, or measure a TFLite model with a delegate."};
}

Json withUserOptions(Json own, const RunSettings& settings)
{
    for (const auto& [key, value] : settings.delegateOptions) {
        if (own.has(key))
            throw BadInput("reserved-delegate-option",
                           "npuscope sets the delegate option " + printable(key) + " itself to measure this model.",
                           "Remove that option.");
        own.set(key, value);
    }
    return own;
}

} // namespace npuscope
