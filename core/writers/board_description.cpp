#include "core/writers/board_description.h"

#include "core/accelerators/ethos/chip.h"
#include "core/run/metrics.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

namespace npuscope {

std::vector<std::pair<std::string, std::string>> boardFields(const BoardInfo& board, const RuntimeInfo& runtime,
                                                             const RuntimeInfo& otherRuntime)
{
    const auto& clock = board.npuClockHz;
    const auto runtimeTraits = joined({runtime.describe(), runtime.hasXnnpack ? "with XNNPACK" : "",
                                       runtime.tidlAbi.empty() ? "" : "with the TIDL provider", runtime.library},
                                      ", ");
    std::vector<std::pair<std::string, std::string>> fields{
        {"Board", board.model},
        {"SoC", board.soc},
        {"BSP", board.bsp},
        {"SDK", board.ti ? board.ti->sdk : ""},
        {"System", board.system},
        {"Kernel", board.kernel},
        {"CPU", board.cores > 0 ? formatCounted(board.cores, "core") + ", " + board.machine : ""},
        {"NPU",
         board.hasEthosU                ? imx93().npu
             : board.ti                 ? "C7x with MMA"
             : runtime.delegate.empty() ? "none; models are measured on the CPU"
                                        : "whatever the delegate drives"},
        {"NPU clock",
         clock ? formatFrequency(*clock)
                 + (clock.restsOnAssumedClock() ? " (assumed: it cannot be read)" : " (read from the board)")
               : ""},
        {"Temperature", board.temperatureCelsius ? formatNumber(*board.temperatureCelsius, 1) + " °C" : ""},
        {"Runtime", runtimeTraits.empty() ? "none found" : runtimeTraits},
        {"Also", joined({otherRuntime.describe(), otherRuntime.library}, ", ")},
        {"Delegate", board.ti ? board.ti->tfliteDelegate : runtime.delegate},
        {"Vela", board.vela},
    };
    std::erase_if(fields, [](const auto& field) { return field.second.empty(); });
    return fields;
}

Json toJson(const BoardInfo& board, const RuntimeInfo& runtime)
{
    Metrics metrics;
    metrics.set("npu_clock", board.npuClockHz);
    metrics.set({"temperature", "°C", board.temperatureCelsius});
    return Json::Object{{"model", board.model},
                        {"soc", board.soc},
                        {"bsp", board.bsp},
                        {"sdk", board.ti ? board.ti->sdk : ""},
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
                                      {"tidl_abi", runtime.tidlAbi},
                                      {"route", runtime.route}}},
                        {"metrics", toJson(metrics)}};
}

} // namespace npuscope
