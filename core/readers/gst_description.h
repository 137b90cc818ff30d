#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// An element that runs a model, as a pipeline's description has it.
struct ModelElement {
    /// Such as "tensor_filter".
    std::string factory;
    /// Empty where GStreamer makes one up.
    std::string name;
    /// On the board; empty where the program sets it later.
    std::string modelPath;
    /// What a run of that model is called.
    std::string model;

    bool operator==(const ModelElement&) const = default;
};

/// Those of a text in the syntax of gst-launch-1.0, in their order.
std::vector<ModelElement> modelElementsIn(std::string_view description);

/// Likewise for a command, which may also have a whole pipeline in one quoted word.
std::vector<ModelElement> modelElementsInCommand(std::string_view command);

} // namespace npuscope
