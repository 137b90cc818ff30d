#pragma once

#include "core/analysis/result.h"

/// A traced application, cut into frames. Times are in ms.
namespace npuscope {

/// A model, a mark, or all OpenCV calls of one kind.
struct TracedStage {
    std::string name;
    CallKind kind = CallKind::Stage;
    /// On the board.
    std::string modelPath;
};

struct TracedFrame {
    /// On the calls' clock, in ns.
    std::int64_t start = 0;
    double time = 0;
    /// For each stage, on the frame's own thread and without the stages inside it.
    std::vector<double> stageTimes;
    std::vector<double> stageCalls;
    std::size_t group = 0;

    double remainder() const;
    /// On the calls' clock.
    std::int64_t end() const;
};

/// The frames in which the same models ran.
struct FrameGroup {
    std::string label;
    std::size_t frames = 0;
    double meanTime = 0;
};

/// All calls of one function on one thread, within the frames if there are any.
struct CalleeTotal {
    std::uint32_t callee = 0;
    std::uint32_t thread = 0;
    double calls = 0;
    double time = 0;
};

/// One sample of the frames' thread.
struct PlacedSample {
    static constexpr std::uint32_t noStage = UINT32_MAX;

    std::uint32_t frame = 0;
    /// In the profile's stacks.
    std::uint32_t node = 0;
    /// The innermost that was running.
    std::uint32_t stage = noStage;
};

struct ApplicationProfile {
    /// Its calls are sorted by start.
    CallLog log;
    std::vector<TracedStage> stages;
    /// For each callee of the log.
    std::vector<std::size_t> stageOfCallee;
    /// The thread whose calls start the frames. The others overlap it in time, and are not stacked.
    std::uint32_t frameThread = 0;
    std::string frameStart;
    std::vector<TracedFrame> frames;
    /// Commonest first.
    std::vector<FrameGroup> groups;
    /// Longest first.
    std::vector<CalleeTotal> totals;
    UsageLog usage;
    StackLog stacks;
    /// Those within the frames, which leaves start-up out.
    std::vector<PlacedSample> samples;
    /// The number of samples of each other thread in each stack, within the frames and outside all stages.
    std::map<std::uint32_t, std::map<std::uint32_t, std::size_t>> otherSamples;

    std::string threadName(std::uint32_t thread) const;
    /// What the time outside all stages is called.
    std::string remainderName() const;
};

/// Pulls from an appsink that gave nothing are a wait, but start no frame. The hook sums them.
bool isEmptyPull(const Callee& callee);

/// Cuts the calls into frames at `wantedStart`, or where that is empty at marks, captures or a model.
ApplicationProfile profileApplication(CallLog log, const std::string& wantedStart);

/// Gives each sample in the profile's stacks its frame and its stage.
void placeSamples(ApplicationProfile& profile);

/// Sets `result.application`, with its metrics and findings.
void addApplication(Result& result, const Run& run);

/// Says how a traced program ended, where that is worth saying. Its own findings must be in place.
void addLaunchFindings(Result& result, const Run& run);

} // namespace npuscope
