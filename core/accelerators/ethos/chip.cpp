#include "core/accelerators/ethos/chip.h"

#include "core/events/json.h"

namespace npuscope {

namespace embedded {
std::string_view imx93Profile();
std::string_view imx93VelaConfiguration();
} // namespace embedded

namespace {

Chip readChip(const Json& json, std::string_view velaConfiguration)
{
    const auto number = [&](const char* key) { return json[key].number().value(); };
    Chip chip{.id = json["id"].text(),
              .name = json["name"].text(),
              .compatible = json["compatible"].text(),
              .npu = json["npu"].text(),
              .accelerator = json["accelerator"].text(),

              .sramBytes = json["sram_bytes"].integer(),
              .beatBytes = number("beat_bytes"),
              .sramBytesPerCycle = number("sram_bytes_per_cycle"),
              .ddrBytesPerCycle = number("ddr_bytes_per_cycle"),
              .clockFile = json["clock_file"].text(),
              .driveModeFile = json["drive_mode_file"].text(),
              .device = json["device"].text(),
              .delegate = json["delegate"].text(),
              .firmware = json["firmware"].text(),
              .velaConfiguration = std::string(velaConfiguration)};
    for (const auto& clock : json["assumed_clock_hz_by_drive_mode"].items())
        chip.assumedClockHzByDriveMode.push_back(clock.number().value());
    return chip;
}

} // namespace

const Chip& imx93()
{
    static const Chip chip = readChip(Json::parse(embedded::imx93Profile()), embedded::imx93VelaConfiguration());
    return chip;
}

} // namespace npuscope
