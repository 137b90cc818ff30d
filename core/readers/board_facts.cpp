#include "core/readers/board_facts.h"

#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/tidl/board_facts.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

constexpr const char* modelFile = "/proc/device-tree/model";
constexpr const char* compatibleFile = "/proc/device-tree/compatible";
constexpr const char* socFile = "/sys/devices/soc0/soc_id";
constexpr const char* kernelFile = "/proc/sys/kernel/osrelease";
constexpr const char* cpuFile = "/proc/cpuinfo";
constexpr const char* releaseFile = "/etc/os-release";
constexpr const char* temperatureFile = "/sys/class/thermal/thermal_zone0/temp";
constexpr const char* coprocessorStateFile = "/sys/class/remoteproc/remoteproc0/state";
constexpr const char* coprocessorFirmwareFile = "/sys/class/remoteproc/remoteproc0/firmware";

std::string fileText(const Json& facts, std::string_view path)
{
    return std::string(trimmed(facts["files"][path].text()));
}

/// The value of `key` in lines such as `KEY="value"` or `key : value`.
std::string valueOf(std::string_view text, std::string_view key, char separator)
{
    for (const auto line : lines(text)) {
        const auto middle = line.find(separator);
        if (middle == std::string_view::npos || trimmed(line.substr(0, middle)) != key)
            continue;
        auto value = trimmed(line.substr(middle + 1));
        if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"'))
            value = value.substr(1, value.size() - 2);
        return std::string(value);
    }
    return {};
}

/// Zones that share a type get numbers, so that each has a name of its own.
std::map<std::string, std::string> readThermalZones(const Json& facts)
{
    std::map<std::string, std::string> zones;
    std::vector<std::string> names;
    for (const auto& [path, text] : facts["files"].members()) {
        if (const auto zone = after(path, "/sys/class/thermal/"); zone && zone->ends_with("/type"))
            zones[std::string(zone->substr(0, zone->find('/')))] =
                names.emplace_back(uniqueName(std::string(trimmed(text.text())), names));
    }
    return zones;
}

Value readClock(const Json& facts, const Chip& chip)
{
    if (const auto hertz = parseNumber(fileText(facts, chip.clockFile)); hertz && *hertz > 0)
        return *hertz;
    const auto& clocks = chip.assumedClockHzByDriveMode;
    const auto mode = parseCount(fileText(facts, chip.driveModeFile)).value_or(0);
    return Value::assumedClock(clocks[mode < clocks.size() ? mode : 0]);
}

std::optional<Problem> findNpuObstacle(const Json& facts, const BoardInfo& board, const Chip& chip)
{
    const auto access = facts["devices"][chip.device].text("missing");
    if (!board.hasEthosU)
        return Problem{"no-npu", fmt::format("There is no Ethos-U NPU here ({} does not exist).", chip.device),
                       "Connect to an i.MX 93, or measure the uncompiled model on the CPU."};
    if (access == "missing")
        return Problem{"no-device", fmt::format("The NPU's device {} does not exist.", chip.device),
                       "Enable the ethosu node in the board's device tree, and check dmesg for the ethosu driver."};
    if (access != "ok")
        return Problem{"no-permission", fmt::format("This user has no permission to open {}.", chip.device),
                       "Log in as root, or add a udev rule that gives the user access."};

    const auto state = fileText(facts, coprocessorStateFile);
    const auto firmware = fileText(facts, coprocessorFirmwareFile);
    if (!state.empty() && state != "offline" && !contains(firmware, chip.firmware)) {
        return Problem{
            "other-firmware",
            fmt::format("The Cortex-M33 that drives the NPU is {} with other firmware ({}).", state,
                        firmware.empty() ? "unnamed" : firmware),
            fmt::format("Stop it with \"echo stop > {}\", or boot without that firmware.", coprocessorStateFile)};
    }
    return std::nullopt;
}

} // namespace

std::string RuntimeInfo::describe() const
{
    return joined({name, version, route.empty() ? "" : "through " + route}, " ");
}

std::string BoardInfo::describeRelease() const
{
    return !bsp.empty() ? "BSP " + bsp : ti && !ti->sdk.empty() ? "SDK " + ti->sdk : "";
}

Event boardFactsRequest()
{
    const auto& chip = imx93();
    Json::Array libraries;
    for (const std::string folder : {"/usr/lib/", "/usr/lib64/", "/usr/local/lib/", "/usr/lib/*-linux-gnu/"}) {
        libraries.emplace_back(folder + chip.delegate);
        libraries.emplace_back(folder + "libtensorflow-lite.so*");
        libraries.emplace_back(folder + "libtensorflowlite_c.so*");
        libraries.emplace_back(folder + "libonnxruntime.so*");
    }
    libraries.emplace_back("/usr/lib/python3*/*-packages/onnxruntime/capi/libonnxruntime.so*");
    return Event("facts",
                 {{"files",
                   Json::Array{modelFile, compatibleFile, socFile, kernelFile, cpuFile, releaseFile, temperatureFile,
                               "/sys/class/thermal/thermal_zone*/type", coprocessorStateFile, coprocessorFirmwareFile,
                               chip.clockFile, chip.driveModeFile}},
                  {"devices", Json::Array{chip.device}},
                  {"libraries", std::move(libraries)},
                  {"programs", Json::Array{"vela"}}});
}

Json withoutPrivateFacts(Json facts)
{
    auto files = facts["files"];
    files.set(cpuFile, "model name: " + valueOf(fileText(facts, cpuFile), "model name", ':'));
    return facts.set("files", std::move(files));
}

BoardInfo readBoardFacts(const Json& facts)
{
    const auto& chip = imx93();
    const auto release = fileText(facts, releaseFile);
    const auto kernel = fileText(facts, kernelFile);
    BoardInfo board{.model = fileText(facts, modelFile),
                    .soc = fileText(facts, socFile),
                    .system = valueOf(release, "PRETTY_NAME", '='),
                    .kernel = kernel.empty() ? facts["kernel"].text() : kernel,
                    .machine = facts["machine"].text(),
                    .cores = facts["cores"].smallInteger(),
                    .vela = facts["programs"]["vela"].text()};

    const auto compatible = fileText(facts, compatibleFile);
    const auto entries = split(compatible, '\0');
    const bool isImx93 = std::ranges::find(entries, chip.compatible) != entries.end() || board.soc == "i.MX93";
    const auto* tiChip = findTiChip(compatible);
    if (isImx93 || tiChip)
        board.soc = tiChip ? tiChip->name : chip.name;
    else if (board.soc.empty())
        board.soc = compatible.empty() ? valueOf(fileText(facts, cpuFile), "model name", ':') : entries.back();
    // NXP numbers a BSP after its kernel.
    if (valueOf(release, "ID", '=').starts_with("fsl-imx"))
        board.bsp = board.kernel.substr(0, board.kernel.find_first_not_of("0123456789."));

    const auto millidegrees = parseNumber(fileText(facts, temperatureFile));
    board.temperatureCelsius = millidegrees ? Value(*millidegrees / 1000) : Value::unavailable("no thermal zone");
    board.hasEthosU = isImx93 || facts["devices"][chip.device].text("missing") != "missing";
    if (board.hasEthosU)
        board.npuClockHz = readClock(facts, chip);
    if (tiChip) {
        board.ti = readTiFacts(*tiChip, facts["ti"]);
        const auto hertz = readC7xClock(facts["ti"]["status"].text());
        board.npuClockHz = hertz ? Value(*hertz) : Value::assumedClock(tiChip->assumedClockHz);
    }
    board.thermalZones = readThermalZones(facts);
    board.npuObstacle = findNpuObstacle(facts, board, chip);

    for (auto& path : facts["libraries"].texts()) {
        if (contains(path, "/libonnxruntime.so"))
            board.onnxLibraries.push_back(std::move(path));
        else if (!path.ends_with("/" + chip.delegate))
            board.runtimeLibraries.push_back(std::move(path));
        else if (board.ethosDelegate.empty())
            board.ethosDelegate = std::move(path);
    }
    return board;
}

RuntimeInfo readRuntimeFacts(const Json& facts)
{
    return {.name = facts["name"].text(),
            .version = facts["version"].text(),
            .library = facts["library"].text(),
            .delegate = facts["delegate"].text(),
            .hasXnnpack = facts["has_xnnpack"].flag(),
            .hasNodeTiming = facts["has_node_timing"].flag(),
            .tidlAbi = facts["tidl_abi"].text(),
            .route = facts["route"].text()};
}

} // namespace npuscope
