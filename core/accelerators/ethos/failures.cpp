#include "core/accelerators/ethos/failures.h"

#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/command_stream.h"
#include "core/analysis/model/diagnosis.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

/// The more specific message comes first: a missing device is also reported as an unresolved operator.
constexpr std::array delegateMessages{
    KnownMessage{"Failed to create ethos_u driver", "no-device",
                 "The delegate could not open /dev/ethosu0: it is missing, or this user may not use it.",
                 "Log in as root or add a udev rule, and check that the device tree enables the NPU."},
    KnownMessage{"required_bytes ", "old-vela-model",
                 "TFLite refuses the model because a tensor's size does not match its data. Models that Vela compiled "
                 "in 2022 have this fault.",
                 "Measure the original model instead, or compile it again with the board's Vela."},
    KnownMessage{"Failed to alloc ethos_u buffer", "npu-memory", "The NPU's memory pool has no room for the model.",
                 "Close other programs that use the NPU, run fewer models at once, or enlarge ethosu_region in the "
                 "device tree."},
    KnownMessage{
        "Ethos_u inference failed", "npu-timeout", "The NPU did not finish the inference in time.",
        "Raise the timeout if the model is that slow. Otherwise check dmesg, reboot the board, and compile the "
        "model with the board's own Vela."},
    KnownMessage{"Failed to invoke ethos_u op", "npu-driver", "The NPU's driver refused the inference.",
                 "Check dmesg, and that kernel, firmware and delegate come from one BSP."},
    KnownMessage{
        "Unsupported vela compiled model", "mixed-partition",
        "The delegate cannot run this model: it holds operators that Vela left to the CPU but the delegate claims.",
        "Compile the original model with the board's own Vela."},
    KnownMessage{"Failed to build model", "board-compile", "The delegate failed to compile the model on the board.",
                 "Compile it with Vela first, or measure it on the CPU."},
    KnownMessage{"unresolved custom op: ethos-u", "no-delegate",
                 "The model is compiled for the Ethos-U, but no delegate took its NPU operator.",
                 "Name the path of libethosu_delegate.so as the board's delegate."},
};

} // namespace

std::optional<Problem> explainEthosFailure(const Pass& pass)
{
    return findKnownMessage(pass.log, delegateMessages);
}

std::optional<Problem> findImx93Incompatibility(const ModelInfo& model)
{
    const auto& chip = imx93();
    const auto remedy = fmt::format("Compile the original model with Vela for the {0} and {1} bytes of arena cache "
                                    "(--accelerator-config {0} --arena-cache-size {1}).",
                                    chip.npu.id, chip.sramBytes);
    for (const auto& partition : model.partitions) {
        try {
            if (const auto target = readNpuConfig(partition.payload).name(); target != chip.npu.id)
                return Problem{finding::otherNpu,
                               fmt::format("{} is compiled for an {}, but the {} has an {}.", model.fileName, target,
                                           chip.name, chip.npu.id),
                               remedy};
            decodeCommandStream(partition.payload);
        } catch (const BadInput& failure) {
            return failure.problem();
        }
        if (partition.sramBytes > chip.sramBytes) {
            return Problem{"too-much-sram",
                           fmt::format("{} needs {} bytes of SRAM, but the {} gives its NPU {}.", model.fileName,
                                       formatNumber(static_cast<double>(partition.sramBytes)), chip.name,
                                       formatNumber(static_cast<double>(chip.sramBytes))),
                           remedy};
        }
    }
    return std::nullopt;
}

} // namespace npuscope
