#include "core/accelerators/ethos/chip.h"

#include "core/accelerators/ethos/pmu_events.h"
#include "core/events/json.h"
#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {

namespace embedded {
std::vector<std::string_view> ethosProfiles();
std::string_view imx93Profile();
std::string_view imx93VelaConfiguration();
} // namespace embedded

namespace {

void readFigure(const Json& profile, const char* key, Value& figure)
{
    if (const auto number = profile[key].number())
        figure = Value(*number, Origin::Entered);
}

Chip readChip(const Json& json, std::string_view velaConfiguration)
{
    Chip chip{.id = json["id"].text(),
              .name = json["name"].text(),
              .compatible = json["compatible"].text(),
              .npu = ethosSpec(json["npu"].text()),
              .sramBytes = json["sram_bytes"].integer(),
              .clockFile = json["clock_file"].text(),
              .driveModeFile = json["drive_mode_file"].text(),
              .driveModes = json["drive_modes"].texts(),
              .device = json["device"].text(),
              .delegate = json["delegate"].text(),
              .firmware = json["firmware"].text(),
              .velaConfiguration = std::string(velaConfiguration)};
    readFigure(json, "sram_bytes_per_cycle", chip.npu.sramBytesPerCycle);
    readFigure(json, "ddr_bytes_per_cycle", chip.npu.ddrBytesPerCycle);
    const auto& prediction = json["prediction"];
    chip.prediction = {.millisecondsPerPartition = prediction["ms_per_partition"].number().value(),
                       .nanosecondsPerValue = prediction["ns_per_value"].number().value(),
                       .spread = prediction["spread"].number().value()};
    if (json["axi1_memory"].text() == "ddr")
        chip.npu.externalMemory = ExternalMemory::Ddr;
    for (const auto& clock : json["assumed_clock_hz_by_drive_mode"].items())
        chip.assumedClockHzByDriveMode.push_back(clock.number().value());
    return chip;
}

} // namespace

NpuSpec ethosSpec(const std::string& id)
{
    static const auto profiles = [] {
        std::vector<Json> parsed;
        std::ranges::transform(embedded::ethosProfiles(), std::back_inserter(parsed), Json::parse);
        return parsed;
    }();
    NpuSpec npu{.id = id,
                .name = "Ethos-U",
                .program = NpuSpec::Program::InModelFile,
                .traffic = NpuSpec::Traffic::OwnPorts,
                .counters = &pmu::counterSet(),
                .takesOnlyIntegers = true,
                .nodeType = "ethos-u",
                .fallbackRemedy =
                    "Replace those operators with ones that the compiler takes; the Vela view has its reasons."};
    for (const auto& profile : profiles) {
        const bool isThisSize = profile["id"].text() == id;
        if (!isThisSize && lowered(profile["name"].text()) != id)
            continue;
        npu.name = profile["name"].text();
        readFigure(profile, "beat_bytes", npu.beatBytes);
        if (isThisSize)
            readFigure(profile, "macs_per_cycle", npu.macsPerCycle);
    }
    if (isEthosU85(npu))
        npu.counters = nullptr;
    return npu;
}

bool isEthosU85(const NpuSpec& npu)
{
    return npu.id.starts_with("ethos-u85");
}

const Chip& imx93()
{
    static const Chip chip = readChip(Json::parse(embedded::imx93Profile()), embedded::imx93VelaConfiguration());
    return chip;
}

} // namespace npuscope
