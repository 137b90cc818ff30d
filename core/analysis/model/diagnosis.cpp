#include "core/analysis/model/diagnosis.h"

#include "core/accelerators/accelerator.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <array>

namespace npuscope {
namespace {

constexpr std::array knownMessages{
    KnownMessage{"unresolved custom op", "custom-operator", "The model has a custom operator that the runtime lacks.",
                 "Name the delegate that it was converted for, or convert it without that operator."},
    KnownMessage{"Didn't find op for builtin opcode", "runtime-too-old",
                 "The model uses an operator that is newer than the runtime.",
                 "Convert it with a TensorFlow no newer than the board's TFLite."},
};

std::string quoteOfFirstError(const std::string& log)
{
    for (const auto line : lines(log)) {
        if (const auto error = after(line, "ERROR: "))
            return " It said: \"" + printable(trimmed(*error).substr(0, 300)) + "\"";
    }
    return {};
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

std::optional<Problem> findKnownMessage(std::string_view log, std::span<const KnownMessage> messages)
{
    for (const auto& known : messages) {
        if (contains(log, known.text))
            return Problem{std::string(known.code), known.cause, known.remedy};
    }
    return std::nullopt;
}

std::optional<Problem> diagnose(const Pass& pass)
{
    const auto outcome = pass.done["outcome"].text("ok");
    if (outcome == "ok" || outcome == "stopped")
        return std::nullopt;
    // A vendor's message is the more specific: a missing device is also reported as an unresolved operator.
    for (const auto* family : acceleratorFamilies()) {
        if (auto problem = family->explainFailure(pass))
            return problem;
    }
    if (auto problem = findKnownMessage(pass.log, knownMessages))
        return problem;
    const auto when = pass.done["loading"].flag() ? "while loading the model or running it for the first time"
                                                  : "in the " + passName(pass.kind) + " pass";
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
