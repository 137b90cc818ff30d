#include "remote/jobs/backends/ethos/layer_names.h"

#include "core/accelerators/ethos/vela_folder.h"
#include "core/model/tflite_reader.h"
#include "remote/jobs/backends/ethos/vela.h"

#include <fmt/format.h>

namespace npuscope {

std::vector<Event> nameEthosLayers(const Run& run, const Path& file, const VelaSettings& settings,
                                   const BoardOnDemand& host, const JobContext& context)
{
    const auto bytes = readFile(file);
    const auto original = looksLikeTfLite(bytes) ? std::optional(readTfLite(bytes, file.filename())) : std::nullopt;
    if (!original || original->isCompiled())
        return layerInfoFrom(file, run);
    if (!run.model || !run.model->isCompiled())
        throw BadInput("bad-layer-info",
                       run.name + " holds no command stream that a new compilation could be checked against.",
                       "Give the compiled model first, and then this file (--layer-info for each).");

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
