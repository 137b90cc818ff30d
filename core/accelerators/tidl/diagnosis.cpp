#include "core/analysis/model/diagnosis.h"
#include "core/accelerators/tidl/analysis.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// What shows that the artifacts were made for something else; empty if nothing does.
std::string describeMismatch(const TidlArtifacts& artifacts, const std::optional<TiInfo>& ti)
{
    if (!ti)
        return {};
    for (const auto stamp : artifacts.versionStamps) {
        if (ti->zooVersionStamp && stamp != ti->zooVersionStamp)
            return fmt::format("The artifacts are from another SDK: their version is {:#010x}, and that of the board's "
                               "model zoo {:#010x}.",
                               stamp, *ti->zooVersionStamp);
    }
    const auto& names = ti->chip->deviceNames;
    if (!artifacts.targetDevice.empty() && std::ranges::count(names, lowered(artifacts.targetDevice), lowered) == 0)
        return fmt::format("The artifacts are compiled for the {}, and this is {}.", printable(artifacts.targetDevice),
                           ti->chip->name);
    return {};
}

/// Whether the artifacts' version could be held against the board's.
bool canCompareVersions(const TidlArtifacts& artifacts, const std::optional<TiInfo>& ti)
{
    return ti && ti->zooVersionStamp && !artifacts.versionStamps.empty();
}

constexpr const char* remoteLogAdvice =
    "Run /opt/vision_apps/vx_app_arm_remote_log.out on the board and measure again, to see the C7x's own reason.";

/// For a set-up that failed although nothing shows the artifacts to be wrong.
Problem explainFailedSetUp(const TidlArtifacts& artifacts, const Run& run, const std::string& quote)
{
    const std::string memoryAdvice =
        "Close other programs that use the C7x, or reboot: a killed one keeps its memory. ";
    if (!canCompareVersions(artifacts, tidlState(run).board))
        return {"artifacts-version",
                "The C7x refused to set the model up, as it does with artifacts from another SDK version or SoC, or "
                "when it runs out of memory. The board has no model zoo to compare versions with."
                    + quote,
                compileForTidlAdvice(run.board) + " " + memoryAdvice + remoteLogAdvice};
    const auto* match = artifacts.targetDevice.empty() ? "version is the board's (they do not name their SoC)"
                                                       : "version and SoC are the board's";
    return {"c7x-set-up",
            fmt::format("The C7x could not set the model up, although the artifacts' {}. It may have run out of "
                        "memory.{}",
                        match, quote),
            memoryAdvice + remoteLogAdvice};
}

std::optional<Problem> diagnoseTidlPass(const Pass& pass, const TidlText& printed, const TidlArtifacts& artifacts,
                                        const Run& run)
{
    const auto& complaints = printed.complaints;
    const auto said = [&](const char* part) -> std::string {
        const auto found =
            std::ranges::find_if(complaints, [&](const std::string& line) { return contains(line, part); });
        return found == complaints.end() ? "" : " The runtime said: \"" + *found + "\"";
    };
    const auto advice = compileForTidlAdvice(run.board);
    const auto* offload = printed.offloads.empty() ? nullptr : &printed.offloads.back();
    if (offload && offload->offloadedNodes > offload->nodes && !complaints.empty())
        return Problem{"artifacts-version", "The artifacts are from an older SDK, whose files this runtime misreads.",
                       advice};
    if (const auto quote =
            said("run on ARM") + said("not a directory") + said("open network file") + said("open IO config file");
        !quote.empty())
        return Problem{
            "missing-artifacts", "Some of the model's artifacts are missing, so the C7x cannot run it." + quote,
            "Copy the whole artifacts folder, with allowedNode.txt and each _tidl_net.bin and _tidl_io_1.bin."};
    if (const auto quote = said("MEM: ERROR") + said("APP_LOG: ERROR"); !quote.empty())
        return Problem{"c7x-memory", "TI's runtime could not get its shared memory." + quote,
                       "Log in as root, close other programs that use the C7x, and reboot if it persists."};

    const bool setUpFailed = contains(pass.error["detail"].text() + pass.log, "Create state function failed")
        || !said("TIVX_CMD_NODE_CREATE failed").empty();
    auto failure = diagnose(pass);
    if (const auto mismatch = describeMismatch(artifacts, tidlState(run).board);
        !mismatch.empty() && (setUpFailed || !complaints.empty() || (failure && failure->code.starts_with("runtime-"))))
        return Problem{"artifacts-version", "The C7x refused the model. " + mismatch, advice};
    if (setUpFailed)
        return explainFailedSetUp(artifacts, run, said("ERROR"));
    if (!complaints.empty())
        return Problem{"vx-error", "The C7x reported an error, so its times and outputs mean nothing." + said("ERROR"),
                       joined({canCompareVersions(artifacts, tidlState(run).board) ? "Reboot the board." : advice,
                               remoteLogAdvice},
                              " ")};

    // A C7x that has crashed or hung may have been failing before it did.
    if (failure && pass.kind == PassKind::Latency)
        return failure;

    const auto isOffloaded = [](const ProfiledNode& node) { return contains(node.provider, "TIDL"); };
    if ((offload && offload->offloadedNodes == 0)
        || (!pass.profile.nodes.empty() && std::ranges::none_of(pass.profile.nodes, isOffloaded)))
        return Problem{
            finding::nothingOffloaded, "No part of the model was offloaded to the C7x; it ran on the Arm cores.",
            "See which operators the compiler refused, or leave the NPU out (--cpu) to measure the Arm cores."};
    return std::nullopt;
}

} // namespace

std::optional<Problem> explainTidlFailure(const Pass& pass)
{
    const auto code = pass.error["code"].text();
    const auto detail = printable(pass.error["detail"].text());
    if (code == "no-tidl-provider")
        return Problem{code,
                       "This ONNX Runtime lacks TI's provider, or has one that npuscope does not know: " + detail + ".",
                       "Use the library of TI's Edge AI image, or leave the NPU out (--cpu)."};
    if (code == "no-python-runtime")
        return Problem{"no-runtime", "TI's images have TFLite only in Python, and that does not start: " + detail + ".",
                       "Use TI's Edge AI image, or set PYTHONPATH in the board's environment."};
    return std::nullopt;
}

std::string compileForTidlAdvice(const BoardInfo& board)
{
    const auto release =
        board.npu ? joined({board.describeRelease(), board.soc}, " and the ") : "the board's SDK and SoC";
    return "Compile the model with the edgeai-tidl-tools release for " + release + ".";
}

std::optional<Problem> diagnoseTidl(const Run& run)
{
    const auto& state = tidlState(run);
    if (!state.artifacts)
        return std::nullopt;
    for (std::size_t index = 0; index < state.passes.size(); ++index) {
        if (auto problem = diagnoseTidlPass(run.passes[index], state.passes[index].text, *state.artifacts, run))
            return problem;
    }
    return std::nullopt;
}

std::optional<TidlOffload> offloadOf(const Run& run)
{
    for (const auto& pass : tidlState(run).passes) {
        if (!pass.text.offloads.empty())
            return pass.text.offloads.back();
    }
    return std::nullopt;
}

} // namespace npuscope
