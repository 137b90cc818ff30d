#include "core/analysis/pipeline/pipeline.h"

#include "core/analysis/pipeline/pipeline_elements.h"
#include "core/analysis/pipeline/pipeline_findings.h"
#include "core/analysis/pipeline/pipeline_models.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace npuscope {
namespace {

using PlacedElements = std::vector<PlacedElement>;

double elementFigure(const PipelineElement& element, std::string_view name)
{
    return element.metrics[name].orZero();
}

std::string pipelineFrameSource(const Run& run, const GstOutput& output)
{
    if (output.isLive)
        return *output.isLive ? "camera" : "file";
    if (!run.supplied.frameSource.empty())
        return run.supplied.frameSource;
    std::string source;
    for (const auto& pad : run.pipeline.pads) {
        if (pad.source.starts_with("v4l2src") || pad.source.starts_with("libcamerasrc"))
            return "camera";
        if (pad.source.starts_with("filesrc") || pad.source.starts_with("multifilesrc"))
            source = "file";
    }
    return source;
}

/// For each element, the most buffers that it or anything downstream of it saw.
std::vector<double> mostFramesOnward(const PlacedElements& placed)
{
    std::vector<double> most(placed.size());
    for (auto index = placed.size(); index-- > 0;) {
        most[index] = std::max(most[index], elementFigure(placed[index].element, metric::frames));
        if (const auto upstream = placed[index].upstream)
            most[*upstream] = std::max(most[*upstream], most[index]);
    }
    return most;
}

/// The slowest of the pipeline's ends. Branches are never added up.
const PipelineElement* slowestOutput(const PlacedElements& placed)
{
    std::vector<bool> feedsAnother(placed.size());
    double mostFrames = 0;
    for (const auto& item : placed) {
        if (item.upstream)
            feedsAnother[*item.upstream] = true;
        if (item.element.metrics[metric::fps])
            mostFrames = std::max(mostFrames, elementFigure(item.element, metric::frames));
    }
    // Best is a sink, then the end of a chain, then a lone pad that saw a fair part of the buffers.
    const PipelineElement* slowest = nullptr;
    std::pair<int, double> best;
    for (std::size_t index = 0; index < placed.size(); ++index) {
        const auto& element = placed[index].element;
        if (!element.metrics[metric::fps] || feedsAnother[index])
            continue;
        const int loneRank = 2 * elementFigure(element, metric::frames) >= mostFrames ? 2 : 3;
        const int padRank = placed[index].upstream ? 1 : loneRank;
        const std::pair rank{element.role == ElementRole::Sink ? 0 : padRank, elementFigure(element, metric::fps)};
        if (!slowest || rank < best) {
            slowest = &element;
            best = rank;
        }
    }
    return slowest;
}

std::optional<std::size_t> findRateFall(const PlacedElements& placed, const GstOutput& output, double nominalFps)
{
    constexpr double tolerance = 0.05;
    constexpr double fewestFrames = 10;
    const auto onward = mostFramesOnward(placed);
    for (std::size_t index = 0; index < placed.size(); ++index) {
        const auto& element = placed[index].element;
        const double frames = elementFigure(element, metric::frames);
        // A parser's records miss most of its buffers, as the pads after it show.
        if (!element.metrics[metric::fps] || frames < fewestFrames || 1.5 * frames < onward[index])
            continue;
        // A rate that the caps ask for, as behind videorate, is no fall.
        const double fps = elementFigure(element, metric::fps);
        double expected = nominalFps;
        for (const double rate : output.capsRates) {
            if (!element.leakyQueue && std::abs(fps / rate - 1) <= tolerance)
                expected = std::min(expected, rate);
        }
        if (const auto facts = output.elements.find(element.name); facts != output.elements.end()) {
            const auto pad = facts->second.pads.find(element.pad);
            if (pad != facts->second.pads.end() && pad->second > 0)
                expected = std::min(expected, pad->second);
        }
        if (fps < (1 - tolerance) * expected)
            return index;
    }
    return std::nullopt;
}

/// A thread's frame is a buffer at its busiest pad. An element that sees only some of them counts in proportion.
void sumThreadWork(PipelineThread& thread, std::vector<PipelineElement>& elements, const Value& runPeriod)
{
    const auto& leader = elements[std::ranges::max(
        thread.elements, {}, [&](std::size_t index) { return elementFigure(elements[index], metric::frames); })];
    const double frames = elementFigure(leader, metric::frames);
    const Value period = leader.role == ElementRole::Outside ? runPeriod : leader.metrics[metric::interval];
    Value total = Value::zero();
    for (const auto index : thread.elements) {
        auto& element = elements[index];
        element.thread = thread.name;
        if (element.role == ElementRole::Waiting)
            continue;
        // The last buffer may have been under way when the trace ended.
        const double seen = elementFigure(element, metric::frames);
        const auto time = element.metrics[metric::latency] * (seen + 1 >= frames ? 1 : seen / frames);
        element.metrics.set(metric::time, time);
        element.metrics.set(metric::share, 100 * time / period);
        total = total + time;
    }
    thread.leakyQueue = leader.leakyQueue;
    thread.costliestElement = std::ranges::max(
        thread.elements, {}, [&](std::size_t index) { return elementFigure(elements[index], metric::time); });
    thread.metrics.set(metric::threadTime, total);
    thread.metrics.set(metric::frameTime, period);
    thread.metrics.set(metric::share, 100 * total / period);
}

PipelineProfile profileOfElements(const PlacedElements& placed, const Value& runPeriod)
{
    PipelineProfile profile;
    auto& threads = profile.threads;
    std::size_t models = 0;
    for (const auto& item : placed) {
        const auto index = profile.elements.size();
        profile.elements.push_back(item.element);
        if (item.element.role == ElementRole::Outside) {
            ++models;
            threads.push_back({models == 1 ? "Application" : fmt::format("Application {}", models), {index}});
        } else if (item.thread) {
            if (*item.thread == threads.size())
                threads.push_back({fmt::format("Thread {}", threads.size() + 1)});
            threads[*item.thread].elements.push_back(index);
        }
    }
    for (auto& thread : threads)
        sumThreadWork(thread, profile.elements, runPeriod);
    return profile;
}

/// Back-pressure gives every pad the same rate, so only the threads' work tells which of them holds the others up. It
/// ends at a leaky queue.
void findBottlenecks(PipelineProfile& profile)
{
    constexpr double saturatedShare = 80;
    const auto& threads = profile.threads;
    const auto load = [&](std::size_t index) {
        return std::pair(threads[index].metrics[metric::share].orZero(),
                         threads[index].metrics[metric::threadTime].orZero());
    };
    std::vector<std::size_t> byLoad(threads.size());
    std::iota(byLoad.begin(), byLoad.end(), 0);
    std::ranges::stable_sort(byLoad, std::greater(), load);
    if (byLoad.empty() || load(byLoad.front()).second <= 0)
        return;
    profile.busiestThread = byLoad.front();
    profile.costliestElement = threads[byLoad.front()].costliestElement;
    for (const auto index : byLoad) {
        const auto isInSameBranch = [&](std::size_t other) {
            return threads[other].leakyQueue == threads[index].leakyQueue;
        };
        if (load(index).first >= saturatedShare && std::ranges::none_of(profile.bottlenecks, isInSameBranch))
            profile.bottlenecks.push_back(index);
    }
    profile.isSaturated = !profile.bottlenecks.empty();
}

Value longestOfRole(const PipelineProfile& profile, ElementRole role, std::string_view name, const char* reason)
{
    auto longest = Value::unavailable(reason);
    for (const auto& element : profile.elements) {
        const auto& value = element.metrics[name];
        if (element.role == role && value && *value >= longest.orZero())
            longest = value;
    }
    return longest;
}

void addPipelineRates(Metrics& metrics, const PlacedElements& placed, const Run& run, const GstOutput& output)
{
    const auto* slowest = slowestOutput(placed);
    const auto none = Value::unavailable("no two buffers were traced at any pad");
    metrics.set(metric::fps, slowest ? slowest->metrics[metric::fps] : none);
    metrics.set(metric::frames, slowest ? slowest->metrics[metric::frames] : none);
    metrics.set(metric::frameTime, slowest ? slowest->metrics[metric::interval] : none);
    metrics.set(metric::sourceFps, Value::unavailable("no caps with a frame rate were printed"));
    if (output.nominalFps)
        metrics.set(metric::sourceFps, Value::measured(*output.nominalFps));
    else if (run.supplied.sourceFps > 0.0)
        metrics.set(metric::sourceFps, {*run.supplied.sourceFps, Origin::Entered});
}

void addPipelineTimes(Metrics& metrics, const PipelineProfile& profile)
{
    const PipelineThread* busiest = nullptr;
    for (const auto& thread : profile.threads) {
        if (profile.elements[thread.elements.front()].role != ElementRole::Outside
            && (!busiest || thread.metrics[metric::share].orZero() > busiest->metrics[metric::share].orZero()))
            busiest = &thread;
    }
    metrics.set(metric::threadTime,
                busiest ? busiest->metrics[metric::threadTime] : Value::unavailable("no element was traced"));
    if (busiest && busiest->leakyQueue) {
        metrics.set(metric::branchFps, 1000 / busiest->metrics[metric::frameTime]);
        metrics.set(metric::branchFrameTime, busiest->metrics[metric::frameTime]);
    }
    metrics.set(metric::endToEndLatency,
                longestOfRole(profile, ElementRole::Sink, metric::endToEndLatency,
                              "there are no end-to-end records, which take latency(flags=pipeline+element)"));
    metrics.set(
        metric::inferenceTime,
        longestOfRole(profile, ElementRole::Outside, metric::latency, "the application printed no inference time"));
}

} // namespace

std::string_view roleName(ElementRole role)
{
    return std::array{"work", "waiting", "source", "sink", "outside"}.at(static_cast<std::size_t>(role));
}

std::string describePipelineRate(double fps, const std::string& frameSource)
{
    const auto* otherwise = frameSource == "file" ? "file or other non-live source" : "source unknown";
    return fmt::format("{} FPS ({})", formatNumber(fps, 1),
                       frameSource == "camera" ? "camera or live source, rate-limited" : otherwise);
}

std::string describeLeak(const LeakyQueue& queue)
{
    return fmt::format("The leaky {} gets {} FPS, and drops what its branch has no time for.", queue.name,
                       formatNumber(queue.inputFps, 1));
}

void addPipeline(Result& result, const Run& run)
{
    const auto output = readGstOutput(run.launched.output, run.launched.errors, run.pipeline.debugLog);
    auto placed = measureElements(run.pipeline, output);
    tieToModels(placed, output, run.launched.launch);
    result.frameSource = pipelineFrameSource(run, output);
    addPipelineRates(result.metrics, placed, run, output);

    auto profile = profileOfElements(placed, result.metrics[metric::frameTime]);
    findBottlenecks(profile);
    if (const auto& nominal = result.metrics[metric::sourceFps])
        profile.rateFallsAt = findRateFall(placed, output, *nominal);
    addPipelineTimes(result.metrics, profile);
    result.pipeline = std::make_shared<const PipelineProfile>(std::move(profile));
    addPipelineFindings(result, run, output);
}

} // namespace npuscope
