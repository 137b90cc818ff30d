#pragma once

#include <vector>

namespace npuscope {

/// A trace's frames, reduced to what a verdict needs. Neighbouring frames are alike, so it takes a stretch of them to
/// make one independent figure. Times are in ms.
struct FrameStretches {
    /// Of all the frames.
    double mean = 0;
    /// The mean of each stretch, in order and without the slow frames of start-up.
    std::vector<double> means;
    /// Their standard deviation as a share of their mean, apart from what follows from the models that the frames ran.
    double unsteadiness = 0;
};

FrameStretches stretchesOf(const std::vector<double>& frameTimes);

struct ApplicationProfile;
struct PipelineLog;

FrameStretches stretchesOf(const ApplicationProfile& profile);
/// From the intervals at the pad that has the pipeline's frame time; empty if none has.
FrameStretches stretchesOf(const PipelineLog& log, double frameTime);

} // namespace npuscope
