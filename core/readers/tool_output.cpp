#include "core/readers/tool_output.h"

#include "core/run/run.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

struct KnownTool {
    /// As run files have it.
    const char* id;
    const char* title;
    RunSource source;
    bool (*recognises)(std::string_view);
    void (*read)(Run&, std::string_view);
};

constexpr std::array<KnownTool, 7> knownTools{{
    {"onnxruntime", "ONNX Runtime profile", RunSource::Log, looksLikeOrtProfile, foldOrtProfile},
    {"corstone", "Corstone log", RunSource::Log, looksLikeCorstoneLog, foldCorstoneLog},
    {"vela_console", "Vela console", RunSource::Estimate, looksLikeVelaConsole, foldVelaConsole},
    {"vela_per_layer", "Vela per-layer file", RunSource::Estimate, looksLikeVelaRows, foldVelaRows},
    {"perfsim", "TIDL estimate", RunSource::Estimate, looksLikePerfSim, foldPerfSim},
    {"tracer_table", "Tracer table", RunSource::Pipeline, looksLikeTracerTable, foldTracerTable},
    {"perf_stats", "perf_stats", RunSource::System, looksLikePerfStats, foldPerfStats},
}};

} // namespace

bool looksLikeToolOutput(std::string_view text)
{
    return looksLikeTiDataSheet(text)
        || std::ranges::any_of(knownTools, [&](const KnownTool& known) { return known.recognises(text); });
}

std::vector<RunEvents> importToolOutput(const std::string& name, const std::string& text)
{
    if (looksLikeTiDataSheet(text))
        return importTiDataSheet(text);
    const auto* tool = std::ranges::find_if(knownTools, [&](const KnownTool& known) { return known.recognises(text); });
    if (tool == knownTools.end())
        return {};
    Event output("tool_output", {{"tool", tool->id}}, text);
    // The header comes first, but only the text can name the model.
    Run run{.name = name};
    tool->read(run, text);
    return {{runHeader(run.name, tool->source, tool->title), std::move(output), endEvent()}};
}

void foldToolOutput(Run& run, const Event& event)
{
    const auto wanted = event["tool"].text();
    if (wanted == "benchmark_model")
        foldBenchmarkLog(run, event.payload, static_cast<std::size_t>(std::max(1, event["line"].smallInteger())));
    for (const auto& tool : knownTools) {
        if (wanted == tool.id)
            tool.read(run, event.payload);
    }
}

} // namespace npuscope
