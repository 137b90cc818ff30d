#include "core/accelerators/ethos/board_facts.h"

#include "core/accelerators/ethos/chip.h"
#include "core/readers/board_facts.h"
#include "core/text/strings.h"

#include <QString>
#include <QVersionNumber>

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

constexpr const char* coprocessorStateFile = "/sys/class/remoteproc/remoteproc0/state";
constexpr const char* coprocessorFirmwareFile = "/sys/class/remoteproc/remoteproc0/firmware";

bool isImx93(const Json& facts)
{
    return std::ranges::count(compatibleEntries(facts), imx93().compatible) > 0
        || fileText(facts, "/sys/devices/soc0/soc_id") == "i.MX93";
}

Value readNpuClock(const Json& facts, const Chip& chip)
{
    if (const auto hertz = parseNumber(fileText(facts, chip.clockFile)); hertz && *hertz > 0)
        return Value::measured(*hertz);
    const auto mode = std::ranges::find(chip.driveModes, driveModeOf(facts));
    const auto index = mode == chip.driveModes.end() ? 0 : mode - chip.driveModes.begin();
    return Value::assumedClock(chip.assumedClockHzByDriveMode.at(static_cast<std::size_t>(index)));
}

/// NXP numbers a BSP after its kernel, and other makers' images are built on those kernels.
QVersionNumber releaseOf(const BoardInfo& board)
{
    return QVersionNumber::fromString(QString::fromStdString(board.kernel));
}

} // namespace

FactsToAsk ethosFactsToAsk()
{
    const auto& chip = imx93();
    return {.files = {coprocessorStateFile, coprocessorFirmwareFile, chip.clockFile, chip.driveModeFile},
            .devices = {chip.device},
            .libraries = {chip.delegate},
            .programs = {"vela"}};
}

bool hasEthosU(const Json& facts)
{
    return isImx93(facts) || accessTo(facts, imx93().device) != DeviceAccess::Missing;
}

void describeEthosBoard(const Json& facts, BoardInfo& board)
{
    const auto& chip = imx93();
    if (isImx93(facts))
        board.soc = chip.name;
    board.npu = chip.npu;
    board.delegate = libraryCalled(facts, chip.delegate);
    board.npuClockHz = readNpuClock(facts, chip);
    board.npuClockFile = chip.clockFile;
}

std::string driveModeOf(const Json& facts)
{
    // The file takes a number, but reads as "System is in ND mode with DDR 1866 MTS!".
    const auto sentence = fileText(facts, imx93().driveModeFile);
    for (const auto word : words(sentence)) {
        if (std::ranges::count(imx93().driveModes, word) > 0)
            return std::string(word);
    }
    return {};
}

bool keepsStaleCounts(const BoardInfo& board)
{
    const auto release = releaseOf(board);
    return release.isNull() || release >= QVersionNumber(6, 6, 36);
}

bool sharesWeightsInProcess(const BoardInfo& board)
{
    // That BSP is the last with TFLite 2.10, which gives it away where the kernel has been updated.
    const auto isOfThatBsp = [](const std::string& path) { return contains(path, "libtensorflow-lite.so.2.10."); };
    return releaseOf(board) == QVersionNumber(6, 1, 22) || std::ranges::any_of(board.runtimeLibraries, isOfThatBsp);
}

std::string velaOnBoard(const Json& facts)
{
    return facts["programs"]["vela"].text();
}

std::optional<Problem> findEthosObstacle(const Json& facts, const std::string& delegate)
{
    const auto& chip = imx93();
    if (!hasEthosU(facts))
        return Problem{"no-npu", fmt::format("There is no Ethos-U NPU here ({} does not exist).", chip.device),
                       "Connect to an i.MX 93, or measure the uncompiled model on the CPU."};
    const auto access = accessTo(facts, chip.device);
    if (access == DeviceAccess::Missing)
        return Problem{"no-device", fmt::format("The NPU's device {} does not exist.", chip.device),
                       "Enable the ethosu node in the board's device tree, and check dmesg for the ethosu driver."};
    if (access == DeviceAccess::Denied)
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
    if (delegate.empty())
        return Problem{
            "no-delegate", "The board has an Ethos-U, but not its delegate, libethosu_delegate.so.",
            "Use an image with the machine-learning packages (imx-image-full), or name the delegate's path."};
    return std::nullopt;
}

} // namespace npuscope
