#include "core/analysis/pipeline/pipeline_elements.h"

#include "core/analysis/pipeline/pipeline_graph.h"
#include "core/analysis/statistics.h"
#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

constexpr double tracerTicksPerMs = 1e6;

std::vector<double> latenciesOf(const std::vector<PadRecord>& records)
{
    std::vector<double> times(records.size());
    std::ranges::transform(records, times.begin(),
                           [](PadRecord record) { return static_cast<double>(record.latency) / tracerTicksPerMs; });
    return times;
}

void setTimeInside(Metrics& metrics, std::vector<double> times)
{
    metrics.set(metric::latency, Value::measured(mean(times)));
    metrics.set(metric::latencyP95, Value::measured(quantile(times, 0.95)));
}

/// (last - first) / (n - 1), but without the step back in time where one run's log was appended to another's.
Value meanInterval(const std::vector<PadRecord>& records)
{
    constexpr std::int64_t restart = -100'000'000;
    double span = 0;
    double steps = 0;
    for (std::size_t i = 1; i < records.size(); ++i) {
        if (const auto step = records[i].timestamp - records[i - 1].timestamp; step > restart) {
            span += static_cast<double>(step);
            ++steps;
        }
    }
    return span > 0 ? Value::measured(span / steps / tracerTicksPerMs) : Value::unavailable("a rate takes two buffers");
}

void setPacing(Metrics& metrics, const std::vector<PadRecord>& records)
{
    const auto interval = meanInterval(records);
    metrics.set(metric::fps, 1000 / interval);
    metrics.set(metric::interval, interval);
    metrics.set(metric::frames, Value::measured(static_cast<double>(records.size())));
}

PlacedElement untimedElement(const std::string& name, const std::string& pad, ElementRole role,
                             const std::string& reason)
{
    PipelineElement element{.name = name, .pad = pad, .role = role, .label = name};
    for (const auto metric : {metric::latency, metric::latencyP95, metric::fps, metric::interval, metric::frames})
        element.metrics.set(metric, Value::unavailable(reason));
    return {std::move(element)};
}

/// The elements whose class name ends with `ending`, each with one of its pads.
std::map<std::string, std::string> elementsOfClass(const GstOutput& output, std::string_view ending)
{
    std::map<std::string, std::string> found;
    for (const auto& [name, facts] : output.elements) {
        if (lowered(facts.type).ends_with(ending) && !facts.pads.empty())
            found.emplace(name, facts.pads.begin()->first);
    }
    return found;
}

void addSources(std::vector<PlacedElement>& placed, const PipelineLog& log, const GstOutput& output)
{
    auto sources = elementsOfClass(output, "src");
    for (const auto& pad : log.pads) {
        if (!pad.source.empty())
            sources.emplace(pad.source, "src");
    }
    for (const auto& [name, pad] : sources)
        placed.push_back(untimedElement(name, pad, ElementRole::Source, "the tracer does not time a source"));
}

/// Behind a mixer, a sink's records are divided among the sources.
TracedPad recordsAtSink(const PipelineLog& log, const std::string& sink)
{
    TracedPad all;
    for (const auto& pad : log.pads) {
        if (pad.source.empty() || pad.element != sink)
            continue;
        if (all.records.empty()) {
            all = pad;
        } else {
            all.records.insert(all.records.end(), pad.records.begin(), pad.records.end());
            std::ranges::sort(all.records, {}, &PadRecord::timestamp);
        }
    }
    return all;
}

void addSinks(std::vector<PlacedElement>& placed, const std::vector<PadNode>& nodes, const PipelineLog& log,
              const GstOutput& output)
{
    const auto firstNode = placed.size() - nodes.size();
    auto sinks = elementsOfClass(output, "sink");
    for (const auto& pad : log.pads) {
        if (!pad.source.empty())
            sinks.emplace(pad.element, pad.pad);
    }
    for (const auto& [name, pad] : sinks) {
        auto sink = untimedElement(name, pad, ElementRole::Sink, "the tracer does not time a sink");
        if (const auto traced = recordsAtSink(log, name); !traced.records.empty()) {
            // A parser can swallow the tracer's marks, which thins out end-to-end records but not those of later pads.
            const auto feeder = nodeFeeding(traced, nodes);
            setPacing(sink.element.metrics, feeder ? nodes[*feeder].pad->records : traced.records);
            sink.element.metrics.set(metric::endToEndLatency, Value::measured(mean(latenciesOf(traced.records))));
            sink.upstream = feeder ? std::optional(firstNode + *feeder) : std::nullopt;
        }
        placed.push_back(std::move(sink));
    }
}

/// A branch ends where the rate rises again, as behind a mixer.
std::optional<LeakyQueue> leakyQueueOf(const PipelineElement& element, const PipelineElement& feeder, bool isLeaky)
{
    constexpr double sameRate = 1.1;
    const double inputFps = feeder.metrics[metric::fps].orZero();
    if (isLeaky && inputFps > 0)
        return LeakyQueue{element.name, inputFps};
    return element.metrics[metric::fps].orZero() <= sameRate * inputFps ? feeder.leakyQueue : std::nullopt;
}

} // namespace

std::vector<PlacedElement> measureElements(const PipelineLog& log, const GstOutput& output)
{
    std::vector<PlacedElement> placed;
    addSources(placed, log, output);
    const auto firstNode = placed.size();
    const auto nodes = linkPads(log, output);
    for (const auto& node : nodes) {
        const auto& pad = *node.pad;
        PipelineElement element{.name = pad.element,
                                .pad = pad.pad,
                                .role = node.isWaiting ? ElementRole::Waiting : ElementRole::Work,
                                .label = node.hasSiblings ? pad.element + "." + pad.pad : pad.element};
        setTimeInside(element.metrics, latenciesOf(pad.records));
        setPacing(element.metrics, pad.records);
        placed.push_back({std::move(element), node.upstream ? std::optional(firstNode + *node.upstream) : std::nullopt,
                          node.thread});
    }
    addSinks(placed, nodes, log, output);
    for (std::size_t index = firstNode; index < placed.size(); ++index) {
        const bool isLeaky = index - firstNode < nodes.size() && nodes[index - firstNode].isLeaky;
        if (const auto upstream = placed[index].upstream)
            placed[index].element.leakyQueue = leakyQueueOf(placed[index].element, placed[*upstream].element, isLeaky);
    }
    for (const auto& [model, times] : output.inferences) {
        auto outside = untimedElement(model, "", ElementRole::Outside, "a model's time alone is not a frame rate");
        setTimeInside(outside.element.metrics, times);
        outside.element.metrics.set(metric::frames, Value::measured(static_cast<double>(times.size())));
        placed.push_back(std::move(outside));
    }
    return placed;
}

} // namespace npuscope
