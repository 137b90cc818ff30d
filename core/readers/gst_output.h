#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

struct GstElementFacts {
    /// Such as "GstQueue".
    std::string type;
    /// Each pad with the frame rate in its caps, which is 0 where they give none.
    std::map<std::string, double> pads;
};

/// What `gst-launch-1.0 -v` and TI's edgeai applications print about a run.
struct GstOutput {
    std::map<std::string, GstElementFacts> elements;
    /// The first frame rate in any caps. Caps travel downstream, so it is the source's.
    std::optional<double> nominalFps;
    std::optional<bool> isLive;
    /// For each model, the time of each inference in ms.
    std::map<std::string, std::vector<double>> inferences;
    /// Why the pipeline could not be built.
    std::string parseError;
    /// The first error of a pipeline that was built, and its element. Later ones follow from it.
    std::string error;
    std::string failedElement;
    bool mentionsBusyDevice = false;
    bool fellBackToArm = false;
};

GstOutput readGstOutput(std::string_view output, std::string_view errors);

/// Whether readGstOutput() may learn anything from the line.
bool isTellingGstLine(std::string_view line);

} // namespace npuscope
