#include "remote/jobs/measured_model.h"

#include "core/text/strings.h"
#include "remote/jobs/delegate_options.h"
#include "remote/jobs/own_input.h"

namespace npuscope {
namespace {

void recordCallNotes(Recorder& recorder, const ModelCall& call)
{
    for (const auto& [option, reason] : call.idleOptions)
        recorder.record(
            noteEvent({"unused-option", printable(option) + " has no effect on this model: " + printable(reason) + ".",
                       "Correct it, unless it is meant for another model."}));
    if (call.hasDefaultSize)
        recorder.record(noteEvent({"default-shape",
                                   "A dynamic dimension besides the batch was left at 1, so the inputs are "
                                       + printable(describeTensors(call.model.inputs)) + ".",
                                   "Set the sizes that your application uses (--shape, --dim or --input)."}));
}

/// A compiler's program, with its MACs and cycles, is for one subgraph at the shapes that the file stores.
void checkCallSuitsNpu(const ModelPackage& package, const OptionUse& use)
{
    const auto& model = package.model();
    if (package.call().isResized && use.fixesShapes)
        throw BadInput("fixed-shape",
                       printable(model.fileName + " cannot run on the NPU at " + describeTensors(model.inputs))
                           + ": it is compiled for the shapes that the file stores.",
                       "Export it at that shape, or measure the uncompiled model with the NPU left out (--cpu).");
    if (model.subgraph != 0 && use.fixesShapes && !model.isCompiled())
        throw BadInput("fixed-signature",
                       printable("The signature " + model.signature + " of " + model.fileName)
                           + " cannot be measured on this NPU, where npuscope times only a model's main subgraph.",
                       "Export it as a model of its own, or leave the NPU out (--cpu).");
}

} // namespace

void prepare(MeasuredModel& model, const ModelSource& source, Board& board, const JobContext& context)
{
    auto& recorder = model.recorder;
    // Unless the models take turns, the earlier ones are done with, and may make room in the board's cache.
    if (const auto& settings = recorder.run().settings; !settings.interleaved && !settings.untilStopped)
        board.agent().call(Event("release"));
    recorder.record(Event("board", board.readFacts().members()));
    const ModelPackage package(source, board.agent(), context, recorder.run().settings);
    recorder.record(toEvent(package.model()));
    const auto& backend = backendFor(package.model(), board);
    checkCallSuitsNpu(package, backend.optionUse(package, board, recorder.run().settings));
    recordCallNotes(recorder, package.call());
    prepareInputs(model, package.model(), board.agent(), context);
    model.execution = backend.prepare({recorder, package, board, context});
    model.execution->runtime.set("call", package.call().request());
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
    runtime.set("threads", settings.threads).set("xnnpack", settings.xnnpack && pass.kind != PassKind::Nodes);
    Json entry = Json::Object{{"path", model.execution->path},
                              {"runtime", std::move(runtime)},
                              {"delegate_options", Json::Object{}},
                              {"inputs", Json::arrayOf(model.inputPaths)},
                              {"sends_outputs", !model.inputPaths.empty() && run.recordedOutputs.outputs.empty()},
                              {"optimisation", settings.optimisationLevel.value_or(optimisationLevels().back().second)},
                              {"profile_prefix", cacheFolder + "/npuscope-profile"}};
    if (pass.kind == PassKind::Outputs) {
        Json::Array inputs;
        inputs.reserve(model.folderInputPaths.size());
        for (const auto& paths : model.folderInputPaths)
            inputs.emplace_back(Json::arrayOf(paths));
        entry.set("folder_inputs", std::move(inputs));
    }
    model.execution->adaptRequest(entry, pass);
    if (model.execution->usesTfLiteDelegate()) {
        const auto member = model.execution->delegateOptionsMember();
        entry.set(member, withUserOptions(entry[member], settings));
    }
    return entry;
}

} // namespace npuscope
