#include "core/writers/board_description.h"

#include "core/run/metrics.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

namespace npuscope {
namespace {

std::string nameNpu(const BoardInfo& board, const RuntimeInfo& runtime)
{
    if (board.npu)
        return board.npu->name;
    return runtime.delegate.empty() ? "none; models are measured on the CPU" : "whatever the delegate drives";
}

} // namespace

std::vector<std::pair<std::string, std::string>> boardFields(const BoardInfo& board, const RuntimeInfo& runtime,
                                                             const RuntimeInfo& otherRuntime)
{
    const auto& clock = board.npuClockHz;
    const auto runtimeTraits =
        joined({runtime.describe(), runtime.hasXnnpack ? "with XNNPACK" : "",
                runtime.provider.empty() ? "" : "with the " + runtime.provider + " provider", runtime.library},
               ", ");
    std::vector<std::pair<std::string, std::string>> fields{
        {"Board", board.model},
        {"SoC", board.soc},
        {"BSP", board.bsp},
        {"SDK", board.sdk},
        {"System", board.system},
        {"Kernel", board.kernel},
        {"CPU", board.cores > 0 ? formatCounted(board.cores, "core") + ", " + board.machine : ""},
        {"NPU", nameNpu(board, runtime)},
        {"NPU clock",
         clock ? formatFrequency(*clock)
                 + (clock.restsOnAssumedClock() ? " (assumed: it cannot be read)" : " (read from the board)")
               : ""},
        {"Temperature", board.temperatureCelsius ? formatNumber(*board.temperatureCelsius, 1) + " °C" : ""},
        {"Runtime", runtimeTraits.empty() ? "none found" : runtimeTraits},
        {"Also", joined({otherRuntime.describe(), otherRuntime.library}, ", ")},
        {"Delegate", runtime.delegate.empty() ? board.delegate : runtime.delegate},
    };
    fields.insert(fields.end(), board.tools.begin(), board.tools.end());
    std::erase_if(fields, [](const auto& field) { return field.second.empty(); });
    return fields;
}

Json toJson(const BoardInfo& board, const RuntimeInfo& runtime)
{
    Metrics metrics;
    metrics.set(metric::npuClock, board.npuClockHz);
    metrics.set({"temperature", "°C", board.temperatureCelsius});
    return Json::Object{{"model", board.model},
                        {"soc", board.soc},
                        {"bsp", board.bsp},
                        {"sdk", board.sdk},
                        {"system", board.system},
                        {"kernel", board.kernel},
                        {"machine", board.machine},
                        {"cores", board.cores},
                        {"runtime",
                         Json::Object{{"name", runtime.name},
                                      {"version", runtime.version},
                                      {"library", runtime.library},
                                      {"delegate", runtime.delegate},
                                      {"has_xnnpack", runtime.hasXnnpack},
                                      {"tidl_abi", runtime.providerAbi},
                                      {"route", runtime.route}}},
                        {"metrics", toJson(metrics)}};
}

} // namespace npuscope
