#include "core/analysis/advice/advice.h"

#include "core/analysis/model/headline.h"
#include "core/analysis/pipeline/pipeline.h"
#include "core/text/numbers.h"
#include "core/text/prose.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

std::string nextStepForElement(const PipelineElement& element, const Value& benchTime)
{
    constexpr double muchSlower = 2;
    if (element.model.empty())
        return "Lower the frame size or rate ahead of it, use a hardware element, or give it a thread of its own with "
               "a queue.";
    if (!benchTime)
        return fmt::format("Measure {} alone, to see its layers and whether the element adds to its time.",
                           element.modelPath);
    if ((element.metrics[metric::latency] / benchTime).orZero() > muchSlower)
        return fmt::format("Alone, {} takes {}. Check that the element's properties put it on the accelerator, and "
                           "that nothing else uses that meanwhile.",
                           element.model, briefTime(benchTime));
    return fmt::format("Alone, {} takes {}, so the model itself must get faster: see its layers.", element.model,
                       briefTime(benchTime));
}

/// A branch cannot run faster than its queue is fed.
Value gainInThread(const PipelineThread& thread, const Value& time)
{
    if (!thread.leakyQueue)
        return time;
    const auto room = thread.metrics[metric::frameTime] - Value::measured(1000 / thread.leakyQueue->inputFps);
    return room.orZero() < time.orZero() ? room : time;
}

} // namespace

std::vector<Advice> adviseOnPipeline(const Result& result, const Results& results)
{
    std::vector<Advice> list;
    const auto& pipeline = *result.pipeline;
    for (const auto index : pipeline.bottlenecks) {
        const auto& thread = pipeline.threads[index];
        const auto& element = pipeline.elements[thread.costliestElement];
        const auto& time = element.metrics[metric::time];
        const auto& period = thread.metrics[metric::frameTime];
        const auto& queue = thread.leakyQueue;
        const auto benchTime = timeAlone(metricsWithBenchTime(element, results, result.target));
        list.push_back(
            {finding::pipelineBottleneck, element.label + (queue ? " limits its branch" : " limits the pipeline"),
             fmt::format("It takes {} of {} frame, at {}.{}", briefTime(time), withArticle(briefTime(period)),
                         describePipelineRate(1000 / *period, result.frameSource),
                         queue ? " " + describeLeak(*queue) : ""),
             nextStepForElement(element, benchTime), gainInThread(thread, time), ViewKind::Pipeline, result.id});
    }
    return list;
}

} // namespace npuscope
