#pragma once

#include "core/analysis/result.h"
#include "core/run/stage_change.h"

namespace npuscope {

/// Its metrics are `time` and `share`, of a frame.
struct LineTime {
    std::uint32_t line = 0;
    /// Empty while the trace runs, and where the file could not be read.
    std::string text;
    Metrics metrics;
};

/// The time in one of the application's functions, with the library code that it calls and without its other functions.
struct FunctionTime {
    /// In the trace's stacks.
    std::uint32_t id = 0;
    std::string name;
    /// The name, with as much of its place as sets it apart within the frame.
    std::string label;
    std::string file;
    /// `time` and `share`, of a frame.
    Metrics metrics;
    /// Heaviest first, and at least one.
    std::vector<LineTime> lines;
};

/// The part of a frame that is spent in one stack.
struct StackTime {
    /// In the trace's stacks.
    std::uint32_t node = 0;
    /// The stage that was running; empty outside all.
    std::string stage;
    /// In ms.
    double time = 0;
};

struct StageTime {
    std::string name;
    /// The run behind a model's stage; null for other work, and for a model without a result.
    ResultPtr result;
    bool isModel = false;
    /// Set where the stage was traced.
    std::optional<CallKind> kind;
    /// Per frame: `calls`, `time`, `share`, and for a model on an NPU `npu_total_cycles`, `npu_time`, `host_overhead`.
    Metrics metrics;
    /// The lines that call it, or that run inside a marked stage, with their parts of its time.
    std::vector<FunctionTime> callers;
};

/// Where one frame's time goes. Stages and `unattributed_time` add up to `frame_time`.
struct FrameTime {
    FrameDescription description;
    Metrics metrics;
    std::vector<StageTime> stages;
    std::vector<Finding> findings;
    /// The application that was traced; null for a frame that was described.
    ResultPtr trace;
    /// Which of its frames this is.
    std::string heading;
    std::string remainderName = "Not attributed";
    /// They split `unattributed_time`, heaviest first. Empty unless the trace was sampled.
    std::vector<FunctionTime> functions;
    std::vector<StackTime> stacks;
    /// What a what-if supposes; empty for a frame as it is.
    std::vector<StageChange> changes;

    /// The frame's time, or where that is unknown the sum of its stages.
    Value wholeTime() const;

    /// "16.7 FPS from a camera"; empty without an observed rate.
    std::string describeRate() const;
};

/// A stage takes the last usable result that bears its model's name, or failing that its file name.
FrameTime analyseFrame(const FrameDescription& description, const Results& results);

/// The frame that came with the results, or else one call of each model that has a time.
FrameDescription defaultFrame(const Results& results);

/// The last usable result of that name, or failing that of that file name; one from `target` if there is any.
ResultPtr findResult(const std::string& model, const Results& results, const std::string& target = {});

/// Sets the frame's metrics and its stages' shares, from its stages and its length.
void addFrameTotals(FrameTime& frame, const Value& frameTime);

} // namespace npuscope
