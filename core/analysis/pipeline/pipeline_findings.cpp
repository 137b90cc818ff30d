#include "core/analysis/pipeline/pipeline_findings.h"

#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

std::string withFullStop(const std::string& text)
{
    return text.ends_with('.') ? text : text + ".";
}

std::optional<Problem> pipelineFailure(const GstOutput& output)
{
    if (!output.parseError.empty())
        return Problem{"bad-pipeline", "GStreamer cannot build the pipeline: " + withFullStop(output.parseError),
                       contains(output.parseError, "no element")
                           ? "Check the name with gst-inspect-1.0 on the board, or install its plugin."
                           : "Correct it; gst-inspect-1.0 ELEMENT lists an element's pads and properties."};
    if (output.error.empty())
        return std::nullopt;
    const auto& error = output.error;
    const auto said = joined({output.failedElement, withFullStop(error)}, ": ");
    const bool isCamera = contains(error, "/dev/video") || contains(output.failedElement, "v4l2src")
        || contains(output.failedElement, "camera");
    if (isCamera && (output.mentionsBusyDevice || contains(error, "busy")))
        return Problem{
            "camera-busy", "The camera is in use. " + said,
            "Stop the program that holds it, such as the board's start-up demo; fuser /dev/video* names it."};
    if (contains(error, "Cannot identify device")
        || (isCamera && (contains(error, "not a capture device") || contains(error, "Could not find"))))
        return Problem{
            "camera-missing", "The camera is missing or not set up. " + said,
            "Connect it, and check that v4l2-ctl lists the device (--list-devices). A CSI camera needs its overlay "
            "and its set-up script."};
    return Problem{"pipeline-error", "The pipeline failed. " + said,
                   "Check that element's properties and input; the log has GStreamer's details."};
}

bool lacksTracerRecords(const Result& result, const Run& run)
{
    const bool hasRun = !run.launched.done.isNull() || !run.launched.output.empty();
    return result.status != RunStatus::Running && hasRun && run.pipeline.pads.empty() && run.problems.empty()
        && std::ranges::count(result.findings, Severity::Error, &Finding::severity) == 0;
}

std::string whyNoRecords(const Launch& launch)
{
    const std::string causes =
        "It takes the coretracers plugin and a GStreamer built with tracing: check with gst-inspect-1.0 coretracers. "
        "There are no element records either if no frame flows, or if a source is linked straight to a sink; put an "
        "identity between them. In GStreamer 1.26.2 and 1.26.3 the tracer itself stalls the pipeline; use 1.24, or "
        "1.26.6 or later.";
    if (launch.kind != Launch::Kind::GstCommand)
        return "The pipeline ran, but the latency tracer recorded nothing. " + causes;
    return "The command ran, but the latency tracer recorded nothing. The command must run a GStreamer pipeline, "
           "without sudo, and leave GST_TRACERS, GST_DEBUG and GST_DEBUG_FILE as they are. "
        + causes;
}

std::string remedyForElement(const PipelineElement& element)
{
    if (element.role == ElementRole::Outside || !element.model.empty())
        return "Measure the model to see where its time goes.";
    return "Make it cheaper, or move other work off its thread with a queue.";
}

std::string describeBottleneck(const Result& result, std::size_t threadIndex)
{
    const auto& profile = *result.pipeline;
    const auto& thread = profile.threads[threadIndex];
    const auto& element = profile.elements[thread.costliestElement];
    const bool isOutside = element.role == ElementRole::Outside;
    const auto& period = thread.metrics[metric::frameTime];
    const auto work = formatBrief(*thread.metrics[metric::threadTime]) + " ms"
        + (period ? fmt::format(" of every {} ms", formatBrief(*period)) : " a frame");
    const auto place = threadIndex == profile.busiestThread ? "the busiest thread (" + thread.name + ")" : thread.name;
    const auto cost = isOutside ? fmt::format("inference of {}, outside GStreamer, takes {}", element.label, work)
                                : fmt::format("{} takes {} ms a frame in {}, which works {}", element.label,
                                              formatBrief(*element.metrics[metric::time]), place, work);
    const auto& fps = result.metrics[metric::fps];
    if (!fps || !period)
        return "Too few buffers were traced to tell what sets the pace. So far " + cost + ".";
    const auto ownRate = describePipelineRate(1000 / *period, result.frameSource);
    if (profile.isSaturated && thread.leakyQueue)
        return fmt::format("{} is the bottleneck of its branch, at {}: {}. {} {}", element.label, ownRate, cost,
                           describeLeak(*thread.leakyQueue), remedyForElement(element));
    if (profile.isSaturated)
        return fmt::format("{} is the bottleneck at {}: {}. {}", element.label, ownRate, cost,
                           remedyForElement(element));
    const auto rate = describePipelineRate(*fps, result.frameSource);
    return fmt::format("No thread is near its frame period at {}, so the source, a sink or an element with a thread of "
                       "its own sets the pace; the tracer cannot time their work. Of the rest, {}.",
                       rate, cost);
}

std::string describeRateFall(const Result& result)
{
    const auto& profile = *result.pipeline;
    const auto& element = profile.elements[*profile.rateFallsAt];
    const auto first =
        std::ranges::find_if(profile.elements, [](const auto& other) { return !!other.metrics[metric::fps]; });
    std::string reading = "Buffers are dropped or pile up there, because it or a later stage cannot keep up.";
    if (&*first == &element)
        reading = "That is the first traced pad, so the source delivers less, or a later stage holds it back.";
    else if (element.leakyQueue)
        reading = "It is a leaky queue, so only the branch behind it has that rate.";
    return fmt::format("The rate first falls below the nominal {} at {}, to {}. {}",
                       formatNumber(*result.metrics[metric::sourceFps], 1), element.label,
                       describePipelineRate(*element.metrics[metric::fps], result.frameSource), reading);
}

} // namespace

void addPipelineFindings(Result& result, const Run& run, const GstOutput& output)
{
    auto& findings = result.findings;
    if (const auto failure = pipelineFailure(output))
        findings.push_back(findingOf(*failure, Severity::Error));
    result.hasBadInput |= !output.parseError.empty();
    if (lacksTracerRecords(result, run))
        findings.push_back({finding::noTracer, Severity::Error, whyNoRecords(run.launched.launch)});
    if (output.fellBackToArm)
        findings.push_back({finding::armFallback, Severity::Warning,
                            "SOC was not set, so the application ran on the Arm cores alone and these times say "
                            "nothing about the accelerators. Add SOC to the environment, such as SOC=am62a."});
    if (const auto damaged = run.pipeline.damagedRecords; damaged > 0)
        findings.push_back({finding::damagedRecords, Severity::Warning,
                            fmt::format("Left out as cut off or garbled: {}, the first on line {}. A missing record "
                                        "lowers its pad's rate. GST_DEBUG_FILE keeps records apart from other output.",
                                        formatCounted(damaged, "tracer record"), run.pipeline.firstDamagedLine)});
    for (const auto thread : result.pipeline->bottlenecks)
        findings.push_back({finding::pipelineBottleneck, Severity::Info, describeBottleneck(result, thread)});
    if (const auto busiest = result.pipeline->busiestThread; busiest && !result.pipeline->isSaturated)
        findings.push_back({finding::pipelineBottleneck, Severity::Info, describeBottleneck(result, *busiest)});
    if (result.pipeline->rateFallsAt)
        findings.push_back({finding::rateFalls, Severity::Warning, describeRateFall(result)});
}

} // namespace npuscope
