#include "core/analysis/model/diagnosis.h"

#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/command_stream.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <array>

namespace npuscope {
namespace {

struct KnownMessage {
    std::string_view text;
    const char* code;
    const char* cause;
    const char* remedy;
};

/// The more specific message comes first: a missing device is also reported as an unresolved operator.
constexpr std::array knownMessages{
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
    KnownMessage{"Ethos_u inference failed", "npu-timeout", "The NPU did not finish the inference in time.",
                 "Check dmesg, reboot the board, and compile the model with the board's own Vela."},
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
    KnownMessage{"unresolved custom op", "custom-operator", "The model has a custom operator that the runtime lacks.",
                 "Name the delegate that it was converted for, or convert it without that operator."},
    KnownMessage{"Didn't find op for builtin opcode", "runtime-too-old",
                 "The model uses an operator that is newer than the runtime.",
                 "Convert it with a TensorFlow no newer than the board's TFLite."},
};

std::string quoteOfFirstError(const std::string& log)
{
    const auto errors = readDelegateText(log).errors;
    return errors.empty() ? "" : " It said: \"" + printable(errors.front().substr(0, 300)) + "\"";
}

/// TFLite prints its reasons; the other runtimes return them.
std::string quoteOf(const Pass& pass)
{
    const auto printed = quoteOfFirstError(pass.log);
    const auto detail = printable(pass.error["detail"].text().substr(0, 400));
    return printed.empty() && !detail.empty() ? " It said: \"" + detail + "\"" : printed;
}

Problem diagnoseReported(const Pass& pass)
{
    const auto code = pass.error["code"].text();
    const auto detail = printable(pass.error["detail"].text());
    if (code == "no-runtime") {
        return {code, "No TFLite library with the C API was found" + (detail.empty() ? "." : ": " + detail + "."),
                "Use an image with the machine-learning packages (on NXP boards, imx-image-full), or name the runtime "
                "library's path."};
    }
    if (code == "no-onnx-runtime")
        return {"no-runtime", "No ONNX Runtime library was found" + (detail.empty() ? "." : ": " + detail + "."),
                "Use an image that has libonnxruntime.so, or name the runtime library's path."};
    if (code == "no-tidl-provider")
        return {code, "This ONNX Runtime lacks TI's provider, or has one that npuscope does not know: " + detail + ".",
                "Use the library of TI's Edge AI image, or leave the NPU out (--cpu)."};
    if (code == "no-python-runtime")
        return {"no-runtime", "TI's images have TFLite only in Python, and that does not start: " + detail + ".",
                "Use TI's Edge AI image, or set PYTHONPATH in the board's environment."};
    if (code == "python-ended")
        return {"runtime-crash", "Python ended inside the runtime, as it does on an abort.",
                "See the board log, and reboot the board."};
    if (code == "model-input")
        return {code, "The model cannot be fed: " + detail + ".",
                "Set smaller dimensions (--dim), or export it with numeric inputs."};
    if (code == "delegate-load")
        return {code, "The delegate cannot be loaded: " + detail + ".",
                "Check its path on the board, and that the libraries it needs are installed."};
    if (code == "delegate-create")
        return {code, "The delegate " + detail + " refused to start." + quoteOfFirstError(pass.log),
                "Check that its accelerator and driver are present."};
    if (code == "model-load")
        return {code, "The runtime cannot load the model." + quoteOf(pass),
                "See the board log, and check that the model suits this runtime's version."};
    return {"inference-failed", "The runtime failed during an inference." + quoteOf(pass),
            "See the board log. If the model has dynamic dimensions, set sizes that it accepts (--dim)."};
}

} // namespace

std::optional<Problem> diagnose(const Pass& pass)
{
    const auto outcome = pass.done["outcome"].text("ok");
    if (outcome == "ok" || outcome == "stopped")
        return std::nullopt;
    for (const auto& known : knownMessages) {
        if (contains(pass.log, known.text))
            return Problem{known.code, known.cause, known.remedy};
    }
    const auto when = pass.done["loading"].flag() ? "while loading the model or running it for the first time"
                                                  : "in the " + pass.kind + " pass";
    if (outcome == "crashed") {
        return Problem{"runtime-crash",
                       fmt::format("The runtime crashed {}, with {}.{}", when,
                                   signalName(pass.done["signal"].smallInteger()), quoteOfFirstError(pass.log)),
                       "See the board log, and try the model with the vendor's own example program to report it."};
    }
    if (outcome == "hung") {
        return Problem{"runtime-hang",
                       fmt::format("The runtime hung {}: nothing happened for {:g} s, so it was ended.", when,
                                   pass.done["seconds"].number().value_or(0)),
                       "Raise the timeout if the model is that slow; otherwise reboot the board."};
    }
    return diagnoseReported(pass);
}

Problem nothingForTheNpu(const std::string& model, const std::vector<CpuOperator>& operators)
{
    const bool isFloat = std::ranges::any_of(operators, [](const CpuOperator& op) {
        const auto reasons = lowered(joined(op.reasons, " "));
        return contains(reasons, "float") || contains(reasons, "quantization parameters");
    });
    if (isFloat)
        return {"float-model",
                model + " is a float model, and the Ethos-U runs only integers, so Vela left all of it to the CPU.",
                "Convert it with full int8 quantisation."};
    return {"nothing-offloaded", "Vela left every operator of " + model + " to the CPU.",
            "See its reasons, and replace those operators."};
}

std::optional<Problem> findIncompatibility(const ModelInfo& model)
{
    const auto& chip = imx93();
    const auto remedy =
        fmt::format("Compile the original model with \"vela --accelerator-config {} --arena-cache-size {}\".",
                    chip.accelerator, chip.sramBytes);
    for (const auto& partition : model.partitions) {
        try {
            if (const auto target = readNpuConfig(partition.payload).name(); target != chip.accelerator)
                return Problem{"other-npu",
                               fmt::format("{} is compiled for an {}, but the {} has an {}.", model.fileName, target,
                                           chip.name, chip.accelerator),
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

std::string signalName(int number)
{
    static const std::map<int, std::string> names{{4, "an illegal instruction"},
                                                  {6, "an abort"},
                                                  {7, "a bus error"},
                                                  {8, "an arithmetic fault"},
                                                  {9, "a kill, as when memory runs out"},
                                                  {11, "a segmentation fault"}};
    const auto found = names.find(number);
    return found == names.end() ? "signal " + std::to_string(number) : found->second;
}

} // namespace npuscope
