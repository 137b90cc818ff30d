#include "remote/jobs/estimate_job.h"

#include "remote/jobs/backends/backend.h"
#include "remote/jobs/withdrawal.h"

namespace npuscope {
namespace {

void estimateOne(Recorder& recorder, Board& host, const ModelSource& source, const JobContext& context)
{
    if (source.onBoard)
        throw BadInput("board-file", source.text() + " is on a board, and an estimate is made on this computer.",
                       "Copy the model here.");
    const ModelPackage package(source, host.agent(), context);
    recorder.record(toEvent(package.model()));
    estimatingBackend().estimate({recorder, package, host, context});
}

} // namespace

Results estimate(Board& host, const MeasureRequest& request, const JobContext& job)
{
    Results results;
    for (const auto& model : request.models) {
        const WithdrawablePart part(job, {model});
        const auto& context = part.context();
        if (context.stop.stop_requested())
            continue;
        Recorder recorder(request.folder,
                          runHeader(model.name, RunSource::Estimate, estimateTarget().displayName(),
                                    {{"settings", toJson(request.settings)}}),
                          context);
        recorder.recordAll(model.marks);
        try {
            estimateOne(recorder, host, model.source, context);
        } catch (const ConnectionLost& failure) {
            recorder.abort(failure);
            throw;
        } catch (const Cancelled&) {
            // The run ends as stopped.
        } catch (const Failure& failure) {
            recorder.record(problemEvent(failure));
        }
        results.push_back(recorder.finish(context.stop.stop_requested()));
    }
    return results;
}

std::vector<Event> nameLayers(const std::function<Board&()>& host, const Run& run, const Path& file,
                              const VelaSettings& settings, const JobContext& context)
{
    for (const auto* backend : backends()) {
        if (auto events = backend->nameLayers(run, file, {.vela = settings}, host, context))
            return std::move(*events);
    }
    throw BadInput("bad-layer-info", "No file can name the layers of " + run.name + ".",
                   "Its accelerator gives times for whole nodes only.");
}

} // namespace npuscope
