#include "core/accelerators/delegate_npu.h"

#include "core/analysis/result.h"
#include "core/readers/board_facts.h"
#include "core/run/run.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {

DelegateNpuProfile DelegateNpuProfile::parse(std::string_view text)
{
    const auto json = Json::parse(text);
    DelegateNpuProfile profile{.npu = {.id = json["id"].text(), .name = json["name"].text()},
                               .device = json["device"].text(),
                               .driver = json["driver"].text(),
                               .statusFiles = json["status_files"].texts(),
                               .delegate = json["delegate"].text(),
                               .delegateMark = json["delegate_mark"].text(),
                               .delegateRemedy = json["delegate_remedy"].text(),
                               .conversionRemedy = json["conversion_remedy"].text()};
    for (const auto& soc : json["socs"].items())
        profile.socs.push_back({soc["name"].text(), soc["compatible"].texts()});
    return profile;
}

bool DelegateNpuProfile::isOwnDelegate(const std::string& path) const
{
    return contains(lowered(std::filesystem::path(path).filename().string()), delegateMark);
}

std::optional<Problem> findDelegateObstacle(const DelegateNpuProfile& profile, const Json& facts,
                                            const std::string& delegate)
{
    // One device may serve a GPU as well, and then exists without the NPU.
    const auto isDisabled = [&](const std::string& file) { return fileText(facts, file).starts_with("disabled"); };
    if (std::ranges::any_of(profile.statusFiles, isDisabled))
        return Problem{"no-device",
                       "The NPU is disabled in the device tree, as it is on parts that are sold without it.",
                       "Check the chip's part number, and enable the NPU's node if it has one."};
    const auto access = accessTo(facts, profile.device);
    if (access == DeviceAccess::Missing)
        return Problem{"no-device", fmt::format("The NPU's device {} does not exist.", profile.device),
                       fmt::format("Enable the NPU in the board's device tree, and check dmesg for the {} driver.",
                                   profile.driver)};
    if (access == DeviceAccess::Denied)
        return Problem{"no-permission", fmt::format("This user has no permission to open {}.", profile.device),
                       "Log in as root, or add a udev rule that gives the user access."};
    if (delegate.empty())
        return Problem{
            "no-delegate",
            fmt::format("The board has a {} NPU, but not its delegate, {}.", profile.npu.name, profile.delegate),
            profile.delegateRemedy};
    return std::nullopt;
}

FactsToAsk DelegateNpuFamily::factsToAsk() const
{
    return {.files = profile().statusFiles, .devices = {profile().device}, .libraries = {profile().delegate}};
}

void DelegateNpuFamily::readFacts(const Json& facts, BoardInfo& board) const
{
    const auto entries = compatibleEntries(facts);
    for (const auto& soc : profile().socs) {
        if (std::ranges::find_first_of(entries, soc.compatible) == entries.end())
            continue;
        board.soc = soc.name;
        board.family = id();
        board.npu = profile().npu;
        board.delegate = libraryCalled(facts, profile().delegate);
        board.npuClockHz = Value::unavailable("npuscope does not read this NPU's clock");
    }
}

bool DelegateNpuRecord::usesOwnDelegate(const Run& run) const
{
    return m_profile.isOwnDelegate(run.runtime.delegate);
}

void DelegateNpuRecord::describe(Result& result, const Run& run) const
{
    if (usesOwnDelegate(run))
        AcceleratorRecord::describe(result, run);
}

std::string DelegateNpuRecord::whyMissing(std::string_view /*metric*/, const Run& run) const
{
    return usesOwnDelegate(run) ? "layers and counters are not available on the " + m_profile.npu.name + " NPU" : "";
}

void DelegateNpuRecord::addCaveats(Result& result, const Run& run) const
{
    if (!usesOwnDelegate(run) || !result.headlineTime())
        return;
    const bool hasSeenNodes = std::ranges::any_of(run.passes, [](const Pass& pass) { return pass.nodeInferences > 0; });
    if (result.placement != Placement::Cpu) {
        result.findings.push_back({finding::layersUnavailable, Severity::Info,
                                   fmt::format("Layers and counters are not available on the {} NPU. Each part of the "
                                               "model that runs there is timed as one node.",
                                               m_profile.npu.name)});
    } else if (hasSeenNodes) {
        result.findings.push_back({finding::nothingDelegated, Severity::Warning,
                                   "The NPU's delegate took none of the model's operators, so these are CPU times. "
                                       + m_profile.conversionRemedy});
    }
}

} // namespace npuscope
