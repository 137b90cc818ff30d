#include "remote/jobs/idle_options.h"

#include "core/text/strings.h"
#include "remote/jobs/backends/backend.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

/// An option, whether it was changed from its default, and whether it has an effect.
struct OptionCheck {
    const char* option;
    bool isSet;
    bool applies;
    const char* reason;
};

std::vector<IdleOption> idleAmong(const std::vector<OptionCheck>& checks)
{
    std::vector<IdleOption> idle;
    for (const auto& check : checks) {
        if (check.isSet && !check.applies)
            idle.push_back({check.option, check.reason});
    }
    return idle;
}

/// Those that other options rule out, whatever the models.
std::vector<IdleOption> idleInRequest(const MeasureRequest& request)
{
    const auto& settings = request.settings;
    const RunSettings defaults;
    const bool timesLatency = settings.wants(PassKind::Latency);
    const auto* onlyLatency = "it is for the latency pass, which --passes leaves out";
    return idleAmong({
        {"--seconds", settings.seconds > 0, timesLatency, onlyLatency},
        {"--until-stopped", settings.untilStopped, timesLatency, onlyLatency},
        {"--rate", settings.rate > 0, timesLatency, onlyLatency},
        // The other passes have no warm-up, so to ask for none is in order.
        {"--warmup", settings.warmup != defaults.warmup && settings.warmup > 0, timesLatency, onlyLatency},
        {"--interleave", settings.interleaved, timesLatency, onlyLatency},
        {"--interleave", settings.interleaved, request.models.size() > 1, "there is only one model"},
        {"--events", settings.events != defaults.events, settings.wants(PassKind::Counters),
         "it is for the counters pass, which --passes leaves out"},
    });
}

bool loadsNamedLibrary(const Json& runtime, const std::string& named)
{
    return runtime["library"].text() == named || runtime["candidates"].texts() == std::vector{named};
}

/// The options that only some models or boards have a use for.
std::vector<OptionCheck> checksFor(const RunSettings& settings, const BoardConfig& config, const OptionUse& use,
                                   const Json& runtime)
{
    const RunSettings defaults;
    const bool isOnnx = runtime["kind"].text() == "onnx";
    const bool isPython = runtime["kind"].text() == "python";
    const auto& vela = settings.vela;
    const auto* notCompiled = "npuscope does not compile it for this run";
    return {
        {"--graph-optimisation", settings.optimisationLevel.has_value(), isOnnx, "it is a TFLite model"},
        {"--xnnpack", !settings.xnnpack, !isOnnx && !isPython,
         isOnnx ? "it is an ONNX model" : "it runs in the board's Python, which has no such switch"},
        {"--threads", settings.threads != defaults.threads, use.takesThreads, "on this NPU it always has one thread"},
        {"--interleave", settings.interleaved, use.sharesProcess && !isPython, "it needs a process of its own"},
        {"--events", settings.events != defaults.events, use.countsEvents,
         "it does not run on an NPU that counts events"},
        {"--vela", vela.program != defaults.vela.program, use.compiles, notCompiled},
        {"--vela-core", vela.usesRegor, use.compiles, notCompiled},
        {"--optimise", vela.optimisesForSize, use.compiles, notCompiled},
        {"--cache-size", vela.cacheBytes != defaults.vela.cacheBytes, use.compiles, notCompiled},
        {"--delegate", !config.delegate.empty(), !isOnnx, "it is an ONNX model, and a delegate is for TFLite"},
        {"--runtime-lib", !config.runtimeLibrary.empty(), loadsNamedLibrary(runtime, config.runtimeLibrary),
         "that library's name shows it to be for the other format of model"},
    };
}

/// Whether it is worth reading the models an extra time.
bool hasOptionForSomeModels(const RunSettings& settings, const BoardConfig& config)
{
    return !settings.signature.empty() || !settings.shapes.empty() || !settings.dimensions.empty()
        || std::ranges::any_of(checksFor(settings, config, {}, {}), &OptionCheck::isSet);
}

/// None for a model that cannot be measured at all.
std::vector<IdleOption> idleFor(const ModelSource& source, const RunSettings& settings, Board& board,
                                const JobContext& context)
{
    try {
        const ModelPackage package(source, board.agent(), context, settings);
        const auto& model = package.model();
        auto idle = package.call().idleOptions;
        const auto use = backendFor(model, board).optionUse(package, board, settings);
        const auto runtime = board.runtimeRequest(model.format, board.delegatePath());
        std::ranges::move(idleAmong(checksFor(settings, board.config(), use, runtime)), std::back_inserter(idle));
        return idle;
    } catch (const ConnectionLost&) {
        throw;
    } catch (const Failure&) {
        return {};
    }
}

bool dependsOnBoard(const std::string& option)
{
    constexpr std::array options{"--threads",   "--interleave", "--events",    "--vela",
                                 "--vela-core", "--optimise",   "--cache-size"};
    return std::ranges::count(options, option) > 0;
}

} // namespace

std::vector<std::string> checkIdleOptions(const MeasureRequest& request, Board& board, const JobContext& context)
{
    constexpr std::size_t mostNamed = 5;
    std::vector<std::string> warnings;
    for (const auto& [option, reason] : idleInRequest(request))
        warnings.push_back(fmt::format("{} has no effect: {}.", option, reason));
    if (!hasOptionForSomeModels(request.settings, board.config()))
        return warnings;

    board.readFacts();
    std::map<std::string, std::vector<std::string>> reasonsByOption;
    for (const auto& model : request.models) {
        const auto idle = idleFor(model.source, request.settings, board, context);
        if (idle.empty())
            return warnings;
        for (const auto& [option, reason] : idle)
            reasonsByOption[option].push_back(fmt::format("{}: {}.", model.name, reason));
    }
    for (auto& [option, reasons] : reasonsByOption) {
        if (reasons.size() < request.models.size())
            continue;
        reasons.resize(std::min(reasons.size(), mostNamed));
        const auto* models = request.models.size() == 1 ? "" : "any model. ";
        const auto message = printable(fmt::format("{} has no effect on {}{}", option, models, joined(reasons, " ")));
        if (!dependsOnBoard(option))
            throw BadInput("unused-option", message, "Correct the option, or leave it out.");
        warnings.push_back(message);
    }
    return warnings;
}

} // namespace npuscope
