#include "remote/jobs/measured_model.h"

#include "remote/jobs/delegate_options.h"
#include "remote/jobs/own_input.h"

namespace npuscope {

void prepare(MeasuredModel& model, const ModelSource& source, Board& board, const JobContext& context)
{
    auto& recorder = model.recorder;
    // Unless the models take turns, the earlier ones are done with, and may make room in the board's cache.
    if (const auto& settings = recorder.run().settings; !settings.interleaved && !settings.untilStopped)
        board.agent().call(Event("release"));
    recorder.record(Event("board", board.readFacts().members()));
    const ModelPackage package(source, board.agent(), context, !recorder.run().settings.inputFiles.empty());
    recorder.record(toEvent(package.model()));
    prepareInputs(model, package.model(), board.agent(), context);
    model.execution = backendFor(package.model(), board).prepare({recorder, package, board, context});
    // A clash with the user's delegate options must show before anything is measured.
    for (const auto& pass :
         planPasses(recorder.run().settings, model.execution->planObservations(recorder.run().settings)))
        requestEntry(model, pass, board.agent().cacheFolder());
}

Json requestEntry(const MeasuredModel& model, const PlannedPass& pass, const std::string& cacheFolder)
{
    const auto& run = model.recorder.run();
    const auto& settings = run.settings;
    // XNNPACK would merge the CPU's nodes into one.
    auto runtime = model.execution->runtime;
    runtime.set("threads", settings.threads)
        .set("xnnpack", settings.xnnpack && pass.kind != PassKind::Nodes)
        .set("dimensions", toJson(settings)["dimensions"]);
    Json entry = Json::Object{{"path", model.execution->path},
                              {"runtime", std::move(runtime)},
                              {"delegate_options", Json::Object{}},
                              {"inputs", Json::arrayOf(model.inputPaths)},
                              {"sends_outputs", !model.inputPaths.empty() && run.recordedOutputs.outputs.empty()},
                              {"optimisation", settings.optimisationLevel.value_or(optimisationLevels().back().second)},
                              {"profile_prefix", cacheFolder + "/npuscope-profile"}};
    model.execution->adaptRequest(entry, pass);
    if (model.execution->usesTfLiteDelegate()) {
        const auto member = model.execution->delegateOptionsMember();
        entry.set(member, withUserOptions(entry[member], settings));
    }
    return entry;
}

} // namespace npuscope
