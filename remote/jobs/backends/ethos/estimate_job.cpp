#include "remote/jobs/backends/ethos/estimate_job.h"

#include "core/accelerators/ethos/vela_folder.h"
#include "core/model/tflite_reader.h"
#include "core/text/strings.h"
#include "remote/jobs/backends/ethos/vela.h"
#include "remote/jobs/model_package.h"
#include "remote/jobs/recorder.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

void estimateOne(Recorder& recorder, Board& host, const ModelSource& source, const VelaSettings& settings,
                 const JobContext& context)
{
    if (source.onBoard)
        throw BadInput("board-file", source.text() + " is on a board, and an estimate is made on this computer.",
                       "Copy the model here.");
    const ModelPackage package(source, host.agent(), context);
    const auto& original = package.model();
    const auto& bytes = package.bytes();
    recorder.record(toEvent(original));
    if (original.format != ModelFormat::TfLite)
        throw BadInput("not-tflite", original.fileName + " is an ONNX model, and Vela takes only TFLite.",
                       "Convert it to an int8 TFLite model, or measure it on a board.");
    if (original.isCompiled())
        throw BadInput("already-compiled",
                       original.fileName + " is compiled already, and Vela estimates only while it compiles.",
                       "Give the original model.");
    host.agent().call(Event("release"));
    const auto compiled = compile(host, bytes, original, settings, context);
    recorder.record(toEvent(compiled.model));
    for (const auto& event : toEvents(compiled.files))
        recorder.record(event);
}

} // namespace

Results estimate(Board& host, const MeasureRequest& request, const JobContext& context)
{
    Results results;
    for (const auto& model : request.models) {
        if (context.stop.stop_requested())
            break;
        Recorder recorder(request.folder,
                          runHeader(model.name, RunSource::Estimate, estimateTarget().displayName(),
                                    {{"settings", toJson(request.settings)}}),
                          context);
        try {
            estimateOne(recorder, host, model.source, request.settings.vela, context);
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
    const auto bytes = run.tidl ? "" : readFile(file);
    const auto original = looksLikeTfLite(bytes) ? std::optional(readTfLite(bytes, file.filename())) : std::nullopt;
    if (!original || original->isCompiled())
        return layerInfoFrom(file, run);
    if (!run.model || !run.model->isCompiled())
        throw BadInput("bad-layer-info",
                       run.name + " holds no command stream that a new compilation could be checked against.",
                       "Give the compiled model first, with another --layer-info.");

    // A compiled file does not record its options, so the usual ones are tried as well as the user's.
    std::vector attempts{settings};
    for (const auto& usual : {VelaSettings{settings.program}, {settings.program, false, true}, {"bundled", true}}) {
        if (std::ranges::count(attempts, usual) == 0)
            attempts.push_back(usual);
    }
    host().agent().call(Event("release"));
    std::string version;
    for (const auto& attempt : attempts) {
        const auto compiled = compile(host(), bytes, *original, attempt, context);
        version = version.empty() ? compiled.files.version : version;
        if (haveSameStreams(compiled.model, *run.model)) {
            auto events = toEvents(compiled.files);
            events.push_back(
                noteEvent({"streams-match",
                           "Compiling " + original->fileName
                               + " again gave the very command stream that ran, so the layers have its names.",
                           ""}));
            return events;
        }
    }
    const auto& used = run.model->velaVersion;
    throw BadInput("streams-differ",
                   fmt::format("Compiling {} with Vela {} does not give the command stream that ran{}, so its names "
                               "would land on the wrong operations.",
                               original->fileName, version, used.empty() ? "" : ", which is Vela " + used + "'s"),
                   "Choose the Vela and options that made it, or measure the original model itself.");
}

} // namespace npuscope
