#include "core/analysis/advice/advice.h"
#include "core/analysis/application/application.h"
#include "core/analysis/application/what_if.h"
#include "core/analysis/model/headline.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// Caches and other threads make a call somewhat slower in an application, but not this many times.
constexpr double suspectSlowdown = 3;

bool ranOnNpuAlone(const StageTime& stage)
{
    return stage.result && stage.result->placement == Placement::Npu;
}

bool hasNoAccelerator(const FrameTime& frame, const StageTime& stage)
{
    const auto& profile = *frame.trace->application;
    const auto traced = std::ranges::find(profile.stages, stage.name, &TracedStage::name);
    return frame.trace->board.npu && traced != profile.stages.end()
        && std::ranges::count(profile.log.messages, std::pair<std::string, std::string>("cpu-only", traced->modelPath))
        > 0;
}

/// An estimate, or a run on another board, says nothing about what the application does wrong on this one.
bool isFarSlowerThanAlone(const FrameTime& frame, const StageTime& stage)
{
    constexpr double leastLoss = 0.02;
    const auto& alone = timeAlone(stage.metrics);
    const auto loss = (stage.metrics[metric::callTime] - alone) * stage.metrics[metric::calls] / frame.wholeTime();
    return stage.result && stage.result->source == RunSource::Board && stage.result->target == frame.trace->target
        && (stage.metrics[metric::callTime] / alone).orZero() >= suspectSlowdown && loss.orZero() >= leastLoss;
}

std::string describeTimes(const StageTime& stage)
{
    const auto here = "A call takes " + briefTime(stage.metrics[metric::callTime]) + " in the application";
    const auto& alone = timeAlone(stage.metrics);
    if (!alone)
        return here + ".";
    if (alone.origin() > Origin::Sampled)
        return fmt::format("{}, and is estimated at {} on the NPU.", here, briefTime(alone));
    return fmt::format("{}, and {} alone on the {}.", here, briefTime(alone), placementName(stage.result->placement));
}

std::string stepTowardsNpu(const FrameTime& frame, const StageTime& stage)
{
    if (!hasNoAccelerator(frame, stage))
        return ranOnNpuAlone(stage) ? "Check that the application loads the compiled model and the NPU's delegate, and "
                                      "that nothing else uses the NPU."
                                    : "Give the application's runtime the same threads and delegate as that run had, "
                                      "and see what else uses the cores.";
    const auto& delegate = frame.trace->board.delegate;
    const auto step = delegate.empty()
        ? std::string("Create it with the NPU's delegate or execution provider, and the model compiled for the NPU.")
        : fmt::format("Create its interpreter with experimental_delegates=[load_delegate(\"{}\")], and the model "
                      "compiled for the NPU.",
                      delegate);
    return ranOnNpuAlone(stage) ? step : step + " Measure the model alone to see the gain.";
}

/// Without a time on the NPU, the whole of the model's time is the most that there is to gain.
Value gainOnNpu(const FrameTime& frame, const StageTime& stage)
{
    const bool hasPrice = ranOnNpuAlone(stage) || isFarSlowerThanAlone(frame, stage);
    const double time = hasPrice ? (timeAlone(stage.metrics) * stage.metrics[metric::calls]).orZero() : 0;
    return frame.wholeTime()
        - supposeFrame(frame, {{.stage = stage.name, .milliseconds = time}}, {}).metrics[metric::frameTime];
}

} // namespace

bool missesNpu(const FrameTime& frame, const StageTime& stage)
{
    if (!frame.trace || !stage.isModel)
        return false;
    const bool isNoFasterOnNpu =
        ranOnNpuAlone(stage) && timeAlone(stage.metrics).orZero() >= stage.metrics[metric::callTime].orZero();
    return (hasNoAccelerator(frame, stage) && !isNoFasterOnNpu) || isFarSlowerThanAlone(frame, stage);
}

std::vector<Advice> adviseOnPlacement(const FrameTime& frame)
{
    std::vector<Advice> list;
    for (const auto& stage : frame.stages) {
        if (!missesNpu(frame, stage))
            continue;
        const bool isOnCpu = hasNoAccelerator(frame, stage);
        const auto slowdown = (stage.metrics[metric::callTime] / timeAlone(stage.metrics)).orZero();
        list.push_back(
            {.id = finding::appNotOnNpu,
             .title = isOnCpu ? "The application runs " + stage.name + " on the CPU, not on the NPU"
                              : fmt::format("{} is {} times slower in the application than alone", stage.name,
                                            formatNumber(slowdown, slowdown < 10 ? 1 : 0)),
             .evidence = joined({isOnCpu ? "It loaded no delegate for the model." : "", describeTimes(stage)}, " "),
             .nextStep = stepTowardsNpu(frame, stage),
             .gain = gainOnNpu(frame, stage),
             .view = ViewKind::Frame,
             .runId = frame.trace->id,
             .part = stage.name});
    }
    return list;
}

} // namespace npuscope
