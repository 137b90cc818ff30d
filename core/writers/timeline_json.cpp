#include "core/analysis/application/application.h"
#include "core/analysis/pipeline/pipeline.h"
#include "core/figures/captions.h"
#include "core/figures/layers_figure.h"
#include "core/figures/system_figures.h"
#include "core/text/json_for_terminal.h"
#include "core/writers/report.h"

namespace npuscope {
namespace {

/// The events of one run, which is a process of the trace. Times are in µs.
class TraceProcess {
public:
    TraceProcess(std::string& text, std::size_t id)
        : m_text(text)
        , m_id(id)
    {
    }

    void name(const char* what, std::size_t thread, const std::string& name)
    {
        add({{"ph", "M"}, {"name", what}, {"tid", thread}, {"args", Json::Object{{"name", name}}}});
    }

    /// Whole nanoseconds, so that rounding never lets a child outlast its parent.
    void span(std::size_t thread, const std::string& name, std::string_view category, double start, double end,
              Json::Object arguments = {})
    {
        const auto first = std::round(start * 1000);
        add({{"ph", "X"},
             {"name", name},
             {"cat", category},
             {"tid", thread},
             {"ts", first / 1000},
             {"dur", (std::round(end * 1000) - first) / 1000},
             {"args", std::move(arguments)}});
    }

    void counter(const std::string& name, double time, double value)
    {
        add({{"ph", "C"}, {"name", name}, {"tid", 0}, {"ts", time}, {"args", Json::Object{{"value", value}}}});
    }

private:
    void add(Json::Object fields)
    {
        m_text += (m_text.empty() ? "" : ",\n") + withControlsEscaped(Json(std::move(fields)).set("pid", m_id).dump());
    }

    std::string& m_text;
    std::size_t m_id;
};

void traceLayers(TraceProcess& process, const ResultPtr& result)
{
    const auto figure = layersFigure(result);
    const auto& chart = *std::get<std::shared_ptr<const FlameChart>>(figure.chart);
    const double scale = chart.unit == "ms" ? 1000 : 0.001;
    process.name("thread_name", 1, chart.unit == "ms" ? "Mean inference" : "Mean inference, 1 ns for each cycle");
    for (const auto& row : chart.rows) {
        for (const auto& span : row) {
            const auto& item = chart.items[span.item];
            process.span(1, item.label, item.type, span.start * scale, span.end * scale, {{"details", item.tooltip}});
        }
    }
}

void traceApplication(TraceProcess& process, const ApplicationProfile& profile)
{
    const auto& log = profile.log;
    const auto microseconds = [&](std::int64_t time) {
        return static_cast<double>(time - log.calls.front().start) / 1000;
    };
    process.name("thread_name", 1, "Frames");
    for (std::size_t index = 0; index < profile.frames.size(); ++index) {
        const auto& frame = profile.frames[index];
        process.span(1, "Frame " + std::to_string(index + 1), "frame", microseconds(frame.start),
                     microseconds(frame.start) + frame.time * 1000, {{"models", profile.groups[frame.group].label}});
    }
    // Spans of one track must nest, and sums of calls overlap, so each summed function has a track of its own.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> tracks;
    for (const auto& call : log.calls) {
        const auto& callee = log.callees[call.callee];
        if (callee.kind == CallKind::Frame)
            continue;
        const bool isSummed = call.count > 1;
        const auto [track, isNew] =
            tracks.try_emplace({call.thread, isSummed ? call.callee : UINT32_MAX}, tracks.size() + 2);
        if (isNew)
            process.name("thread_name", track->second,
                         profile.threadName(call.thread) + (isSummed ? ", " + callee.name + " summed" : ""));
        process.span(track->second,
                     callee.kind == CallKind::Model ? profile.stages[profile.stageOfCallee[call.callee]].name
                                                    : callee.name,
                     callKindName(callee.kind), microseconds(call.start), microseconds(call.start + call.busy),
                     {{"calls", call.count}});
    }
}

void tracePipeline(TraceProcess& process, const PipelineProfile& pipeline)
{
    for (std::size_t thread = 0; thread < pipeline.threads.size(); ++thread) {
        process.name("thread_name", thread + 1, pipeline.threads[thread].name + ", mean frame");
        double position = 0;
        for (const auto index : pipeline.threads[thread].elements) {
            const auto& element = pipeline.elements[index];
            const double start = std::exchange(position, position + 1000 * element.metrics[metric::time].orZero());
            if (position > start)
                process.span(thread + 1, element.label, "element", start, position);
        }
    }
}

} // namespace

std::string writeTraceEvents(const Report& report)
{
    std::string events;
    for (std::size_t id = 0; const auto& result : report.results) {
        TraceProcess process(events, ++id);
        process.name("process_name", 0, result->name + " · " + footerFor({result}));
        if (!result->layers.empty())
            traceLayers(process, result);
        if (result->application)
            traceApplication(process, *result->application);
        if (result->pipeline)
            tracePipeline(process, *result->pipeline);
        for (const auto& track : result->source == RunSource::System ? result->system : std::vector<SystemTrack>{}) {
            for (const auto& point : track.series.points)
                process.counter(track.series.name + " " + systemUnit(track.series.kind), point.x * 1e6, point.y);
        }
    }
    return "{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n" + events + "\n]}\n";
}

} // namespace npuscope
