#include "core/analysis/model/diagnosis.h"
#include "core/accelerators/tidl/analysis.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// What shows that the artifacts were made for something else; empty if nothing does.
std::string describeMismatch(const TidlArtifacts& artifacts, const BoardInfo& board)
{
    if (!board.ti)
        return {};
    for (const auto stamp : artifacts.versionStamps) {
        if (board.ti->zooVersionStamp && stamp != board.ti->zooVersionStamp)
            return fmt::format("The artifacts are from another SDK: their version is {:#010x}, and that of the board's "
                               "model zoo {:#010x}.",
                               stamp, *board.ti->zooVersionStamp);
    }
    const auto& names = board.ti->chip->deviceNames;
    if (!artifacts.targetDevice.empty() && std::ranges::count(names, lowered(artifacts.targetDevice), lowered) == 0)
        return fmt::format("The artifacts are compiled for the {}, and this is {}.", printable(artifacts.targetDevice),
                           board.soc);
    return {};
}

std::optional<Problem> diagnoseTidlPass(const Pass& pass, const Run& run)
{
    const auto& complaints = pass.tidl.complaints;
    const auto said = [&](const char* part) -> std::string {
        const auto found =
            std::ranges::find_if(complaints, [&](const std::string& line) { return contains(line, part); });
        return found == complaints.end() ? "" : " The runtime said: \"" + *found + "\"";
    };
    const auto advice = compileForTidlAdvice(run.board);
    const auto* offload = pass.tidl.offloads.empty() ? nullptr : &pass.tidl.offloads.back();
    if (offload && offload->offloadedNodes > offload->nodes && !complaints.empty())
        return Problem{"artifacts-version", "The artifacts are from an older SDK, whose files this runtime misreads.",
                       advice};
    if (const auto quote = said("run on ARM") + said("not a directory") + said("open network file"); !quote.empty())
        return Problem{
            "missing-artifacts", "Some of the model's artifacts are missing, so the C7x cannot run it." + quote,
            "Copy the whole artifacts folder, with allowedNode.txt and each _tidl_net.bin and _tidl_io_1.bin."};
    if (const auto quote = said("MEM: ERROR") + said("APP_LOG: ERROR"); !quote.empty())
        return Problem{"c7x-memory", "TI's runtime could not get its shared memory." + quote,
                       "Log in as root, close other programs that use the C7x, and reboot if it persists."};

    const bool setUpFailed = contains(pass.error["detail"].text() + pass.log, "Create state function failed");
    auto failure = diagnose(pass);
    if (const auto mismatch = describeMismatch(*run.tidl, run.board);
        !mismatch.empty() && (setUpFailed || !complaints.empty() || (failure && failure->code.starts_with("runtime-"))))
        return Problem{"artifacts-version", "The C7x refused the model. " + mismatch, advice};
    if (setUpFailed)
        return Problem{"artifacts-version",
                       "The C7x refused to set the model up, as it does with artifacts from another "
                       "SDK version or SoC."
                           + said("ERROR"),
                       advice};
    if (!complaints.empty())
        return Problem{"vx-error", "The C7x reported an error, so its times and outputs mean nothing." + said("ERROR"),
                       advice + " If it is, reboot the board and watch /opt/vision_apps/vx_app_arm_remote_log.out."};

    // A C7x that has crashed or hung may have been failing before it did.
    if (failure && pass.kind == "latency")
        return failure;

    const auto isOffloaded = [](const ProfiledNode& node) { return contains(node.provider, "TIDL"); };
    if ((offload && offload->offloadedNodes == 0)
        || (!pass.profile.nodes.empty() && std::ranges::none_of(pass.profile.nodes, isOffloaded)))
        return Problem{
            "nothing-offloaded", "No part of the model was offloaded to the C7x; it ran on the Arm cores.",
            "See which operators the compiler refused, or leave the NPU out (--cpu) to measure the Arm cores."};
    return std::nullopt;
}

} // namespace

std::string compileForTidlAdvice(const BoardInfo& board)
{
    return "Compile the model with the edgeai-tidl-tools release for "
        + (board.ti ? joined({board.ti->sdk.empty() ? "" : "SDK " + board.ti->sdk, board.soc}, " and the ")
                    : "the board's SDK and SoC")
        + ".";
}

std::optional<Problem> diagnoseTidl(const Run& run)
{
    for (const auto& pass : run.passes) {
        if (auto problem = run.tidl ? diagnoseTidlPass(pass, run) : std::nullopt)
            return problem;
    }
    return std::nullopt;
}

std::optional<TidlOffload> offloadOf(const Run& run)
{
    for (const auto& pass : run.passes) {
        if (!pass.tidl.offloads.empty())
            return pass.tidl.offloads.back();
    }
    return std::nullopt;
}

} // namespace npuscope
