#include "core/analysis/advice/advice.h"
#include "core/analysis/application/functions.h"
#include "core/analysis/application/what_if.h"
#include "core/text/numbers.h"
#include "core/text/prose.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// Frames come at the camera's rate, and not merely because the work happens to take as long.
bool isPacedByCamera(const FrameTime& frame)
{
    const double rate = frame.description.cameraFps.value_or(frame.description.targetFps);
    const auto capture = std::ranges::find(frame.stages, CallKind::Capture, &StageTime::kind);
    const bool hasSlack =
        capture == frame.stages.end() || (frame.wholeTime() - capture->metrics[metric::time]).orZero() < 1000 / rate;
    return frame.description.source == "camera" && frame.description.fps > 0.95 * rate && hasSlack;
}

std::string sentenceOnCaller(const StageTime& stage)
{
    if (stage.callers.empty())
        return {};
    const auto& function = stage.callers.front();
    const auto& line = function.lines.front();
    return fmt::format(" {} of that is at {}, in {}.", briefTime(line.metrics[metric::time]),
                       describePlace(function.file, line.line), function.name);
}

class FrameAdviser {
public:
    explicit FrameAdviser(const FrameTime& frame)
        : m_frame(frame)
        , m_metrics(frame.metrics)
        , m_isPaced(isPacedByCamera(frame))
        , m_missesNpu(
              std::ranges::any_of(frame.stages, [&](const StageTime& stage) { return missesNpu(frame, stage); }))
    {
    }

    std::vector<Advice> list;

    void judgeBottleneck()
    {
        const auto& share = m_metrics[metric::modelShare];
        if (!share || *share == 0 || *m_metrics[metric::unattributedTime] < 0)
            return;
        const auto evidence = fmt::format(
            "The models take {} of {} frame ({}), at {}.", briefTime(m_metrics[metric::modelTime]),
            withArticle(briefTime(m_metrics[metric::frameTime])), briefShare(share), m_frame.describeRate());
        std::vector<StageChange> models;
        std::vector<StageChange> others{{m_frame.remainderName, 0}};
        for (const auto& stage : m_frame.stages)
            (stage.isModel ? models : others).push_back({stage.name, 0});
        if (m_isPaced)
            add(finding::cameraLimits, "The camera sets the frame rate", evidence,
                "Faster code gives headroom, not frames. Raise the camera's rate for more.");
        else if (*share < 50 && !m_frame.functions.empty())
            // The findings on each function and stage carry this gain already.
            add(finding::outsideModels, "The time outside the models limits the frame rate",
                evidence + " The accelerator is not the bottleneck.",
                "Start with the slowest function or stage, before tuning any model.");
        else if (*share < 50)
            add(finding::outsideModels, "The time outside the models limits the frame rate",
                evidence + " The accelerator is not the bottleneck.",
                m_frame.trace ? "Start with the largest stage outside the models; What if ranks them."
                              : "Trace the application to see where the rest goes, before tuning any model.",
                gainOf(others), m_frame.trace ? "" : m_frame.remainderName);
        else if (!m_missesNpu)
            add(finding::modelsLimit, "The models limit the frame rate", evidence,
                "Start with the heaviest model's heaviest layers, a smaller input, or fewer calls.", gainOf(models));
    }

    void judgeBudget()
    {
        const double target = m_frame.description.targetFps;
        const auto& budget = m_metrics[metric::frameBudget];
        const auto time = m_frame.wholeTime();
        const auto p95 = m_frame.trace ? m_frame.trace->metrics[metric::frameTimeP95] : Value();
        // A camera's jitter alone puts frames a little over its own period.
        const double limit = *budget * (m_isPaced ? 1.05 : 1);
        const auto cameraFps = m_frame.description.cameraFps.value_or(target);
        const auto remedy = m_isPaced && cameraFps < target
            ? fmt::format("The camera gives only {:g} FPS. Raise its rate, or lower the target.", cameraFps)
            : fmt::format("Save {} a frame, or lower the target.", briefTime(time - budget));
        if (time.orZero() > limit)
            add(finding::budgetMissed, fmt::format("{:g} FPS does not hold", target),
                fmt::format("A frame takes {}{}, and the budget is {}.",
                            m_metrics[metric::frameTime] ? "" : "at least ", briefTime(time), briefTime(budget)),
                remedy);
        else if (p95.orZero() > 1.15 * *budget)
            add(finding::budgetMissed, fmt::format("{:g} FPS holds only on average", target),
                fmt::format("One frame in twenty takes {} or more, and the budget is {}.", briefTime(p95),
                            briefTime(budget)),
                "Open the timeline of a slow frame.");
        else if (m_metrics[metric::frameTime])
            add(finding::budgetHolds, fmt::format("{:g} FPS holds", target),
                fmt::format("A frame takes {} of its {}, at {}.", briefTime(time), briefTime(budget),
                            m_frame.describeRate()),
                "Guard it in CI, by giving the command line's report a budget (--budget).");
    }

    void judgeStages()
    {
        for (const auto& stage : m_frame.stages) {
            const auto& share = stage.metrics[metric::share];
            if (stage.isModel || stage.kind == CallKind::Stage || share.orZero() < 10)
                continue;
            const auto name = lowered(stage.name);
            const auto evidence = fmt::format("{} takes {}, {} of the frame{}.{}", stage.name,
                                              briefTime(stage.metrics[metric::time]), briefShare(share),
                                              stage.metrics[metric::calls].orZero() >= 10
                                                  ? ", in " + formatNumber(*stage.metrics[metric::calls]) + " calls"
                                                  : "",
                                              sentenceOnCaller(stage));
            const auto gain = gainOf({{stage.name, 0}});
            if (contains(name, "draw"))
                add(finding::costlyDrawing, "Drawing is costly", evidence,
                    "Draw fewer points, join them into one polylines call, or draw on a smaller picture.", gain,
                    stage.name);
            else if (contains(name, "preproc"))
                add(finding::costlyPreprocessing, "Preprocessing is costly", evidence,
                    "Resize once and before converting colours, or move it to C++ or to 2D hardware.", gain,
                    stage.name);
            else if (contains(name, "capture") && m_frame.description.source == "camera" && !m_isPaced)
                add(finding::cameraSize, "The camera's pictures are costly to fetch", evidence,
                    "Ask the camera for a size nearer the model's input, and for a raw format.", gain, stage.name);
            else if (contains(name, "display"))
                add(finding::costlyDisplay, "Showing the picture is costly", evidence,
                    "Show a smaller picture, or only every other frame.", gain, stage.name);
        }
        if (m_frame.trace && m_frame.functions.empty() && m_metrics[metric::unattributedShare].orZero() >= 25
            && !m_isPaced)
            add(finding::unattributed, "Much of the frame is the application's own code",
                fmt::format("{} ({}) lie outside all traced calls.", briefTime(m_metrics[metric::unattributedTime]),
                            briefShare(m_metrics[metric::unattributedShare])),
                "Trace a Python program with sampling on, or put marks around its loops, to name them.",
                gainOf({{m_frame.remainderName, 0}}), m_frame.remainderName);
    }

    void suggestSkipping()
    {
        const auto timeOf = [](const StageTime& stage) {
            return stage.isModel && stage.metrics[metric::calls].orZero() > 0.5 ? stage.metrics[metric::time].orZero()
                                                                                : 0;
        };
        const auto heaviest = std::ranges::max_element(m_frame.stages, {}, timeOf);
        if (m_isPaced || m_missesNpu || m_frame.wholeTime().orZero() <= *m_metrics[metric::frameBudget]
            || heaviest == m_frame.stages.end() || timeOf(*heaviest) == 0)
            return;
        add(finding::skipFrames, heaviest->name + " could run on alternate frames",
            fmt::format("It is the heaviest model, at {} a frame ({} of the models' time).",
                        briefTime(heaviest->metrics[metric::time]),
                        briefShare(heaviest->metrics[metric::time] / m_metrics[metric::modelTime] * 100)),
            "Reuse its last result in between, and check that the application's accuracy holds.",
            gainOf({{.stage = heaviest->name, .every = 2}}), heaviest->name);
    }

private:
    Value gainOf(const std::vector<StageChange>& changes) const
    {
        const auto gain = m_frame.wholeTime() - supposeFrame(m_frame, changes, {}).metrics[metric::frameTime];
        return gain ? Value::measured(*gain) : gain;
    }

    void add(FindingId id, std::string title, std::string evidence, std::string nextStep, Value gain = {},
             std::string part = {})
    {
        list.push_back({id, std::move(title), std::move(evidence), std::move(nextStep), std::move(gain),
                        ViewKind::Frame, m_frame.trace ? m_frame.trace->id : ""});
        list.back().part = std::move(part);
    }

    const FrameTime& m_frame;
    const Metrics& m_metrics;
    bool m_isPaced;
    bool m_missesNpu;
};

} // namespace

std::vector<Advice> adviseOnFrame(const FrameTime& frame)
{
    constexpr double fewestFrames = 10;
    if (!frame.wholeTime() || (frame.stages.empty() && frame.functions.empty())
        || (frame.trace && frame.trace->metrics[metric::frames].orZero() < fewestFrames))
        return {};
    FrameAdviser adviser(frame);
    adviser.judgeBottleneck();
    adviser.judgeBudget();
    adviser.judgeStages();
    adviser.suggestSkipping();
    std::ranges::move(adviseOnPlacement(frame), std::back_inserter(adviser.list));
    std::ranges::move(adviseOnFunctions(frame), std::back_inserter(adviser.list));
    return std::move(adviser.list);
}

} // namespace npuscope
