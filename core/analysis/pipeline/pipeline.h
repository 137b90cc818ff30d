#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// What the time inside an element means. `Outside` is a model that the application runs beside GStreamer.
enum class ElementRole { Work, Waiting, Source, Sink, Outside };

/// "work", "waiting", "source", "sink" or "outside"
std::string_view roleName(ElementRole role);

/// A queue that drops the buffers for which the branch behind it has no time, so that the branch has its own rate.
struct LeakyQueue {
    std::string name;
    double inputFps = 0;

    bool operator==(const LeakyQueue&) const = default;
};

/// One pad of an element.
struct PipelineElement {
    std::string name;
    std::string pad;
    /// The name of one of the profile's threads; empty where that is not known.
    std::string thread;
    ElementRole role = ElementRole::Work;
    /// `latency`, `latency_p95`, `fps`, `interval` and `frames`. Work adds `time` (per frame of its thread) and `share`
    /// (of that thread's period), and a sink `end_to_end_latency`.
    Metrics metrics;
    /// The element's name, with the pad's if it has several, and with its model's.
    std::string label;
    /// The name and the board's path of the model that it runs; empty for none, and where the pipeline does not say.
    std::string model;
    std::string modelPath;
    /// The nearest one that it is, or is behind.
    std::optional<LeakyQueue> leakyQueue;
};

/// A streaming thread, or a model that runs outside GStreamer.
struct PipelineThread {
    /// "Thread 1" and so on, or "Application".
    std::string name;
    /// Indices of its elements, upstream first.
    std::vector<std::size_t> elements;
    /// `thread_time`, `frame_time` (its own period) and `share` (the first over the second).
    Metrics metrics;
    std::size_t costliestElement = 0;
    std::optional<LeakyQueue> leakyQueue;
};

struct PipelineProfile {
    /// Upstream first, branch by branch.
    std::vector<PipelineElement> elements;
    std::vector<PipelineThread> threads;
    /// The busiest thread and its costliest element; neither when no work was traced.
    std::optional<std::size_t> busiestThread;
    std::optional<std::size_t> costliestElement;
    /// That thread works for nearly all of its period, so it sets the pace.
    bool isSaturated = false;
    /// The threads that set a pace in that way, busiest first: one behind each leaky queue, and one for the rest.
    std::vector<std::size_t> bottlenecks;
    /// The first element whose rate is below the nominal one.
    std::optional<std::size_t> rateFallsAt;
};

/// Sets the result's pipeline, frame source, metrics and findings. It does not report a missing tracer when the result
/// has an error already.
void addPipeline(Result& result, const Run& run);

/// The element's metrics. One that runs a model also gets `bench_time`, from the model's best run among `results`.
Metrics metricsWithBenchTime(const PipelineElement& element, const Results& results, const std::string& target);

/// "The leaky queue1 gets 30.0 FPS, and drops what its branch has no time for."
std::string describeLeak(const LeakyQueue& queue);

/// "24.8 FPS (live source, rate-limited)"
std::string describePipelineRate(double fps, const std::string& frameSource);

} // namespace npuscope
