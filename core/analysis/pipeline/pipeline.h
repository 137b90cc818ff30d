#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// What the time inside an element means. `Outside` is a model that the application runs beside GStreamer.
enum class ElementRole { Work, Waiting, Source, Sink, Outside };

/// "work", "waiting", "source", "sink" or "outside"
std::string_view roleName(ElementRole role);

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
    /// The element's name, with the pad's if it has several.
    std::string label;
};

/// A streaming thread, or a model that runs outside GStreamer.
struct PipelineThread {
    /// "Thread 1" and so on, or "Application".
    std::string name;
    /// Indices of its elements, upstream first.
    std::vector<std::size_t> elements;
    /// `thread_time`, `frame_time` (its own period) and `share` (the first over the second).
    Metrics metrics;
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
    /// The first element whose rate is below the nominal one.
    std::optional<std::size_t> rateFallsAt;
};

/// Sets the result's pipeline, frame source, metrics and findings. It does not report a missing tracer when the result
/// has an error already.
void addPipeline(Result& result, const Run& run);

/// "24.8 FPS (live source, rate-limited)"
std::string describePipelineRate(double fps, const std::string& frameSource);

} // namespace npuscope
