#pragma once

#include "core/readers/gst_description.h"

#include <map>
#include <optional>
#include <set>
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

/// What `gst-launch-1.0 -v`, GStreamer's debug log and TI's edgeai applications say about a run.
struct GstOutput {
    std::map<std::string, GstElementFacts> elements;
    /// The first frame rate in any caps. Caps travel downstream, so it is the source's.
    std::optional<double> nominalFps;
    /// The frame rates of the caps in the debug log, which does not tell their pads.
    std::set<double> capsRates;
    std::optional<bool> isLive;
    /// The elements that the debug log shows pausing, each with whether it did so as a live source does.
    std::map<std::string, bool> paused;
    /// Those of every description that the program parsed.
    std::vector<ModelElement> modelElements;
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

GstOutput readGstOutput(std::string_view output, std::string_view errors, std::string_view debugLog = {});

/// In the debug log, a pipeline's description follows this. It ends with a quote, on the same line or a later one.
constexpr std::string_view gstDescriptionMark = "parsing pipeline description '";

/// Whether readGstOutput() may learn anything from the line.
bool isTellingGstLine(std::string_view line);

} // namespace npuscope
