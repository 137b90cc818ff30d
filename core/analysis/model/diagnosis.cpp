#include "core/analysis/model/diagnosis.h"

#include "core/accelerators/accelerator.h"
#include "core/text/strings.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

/// What follows `marker` in `text`, up to any of the `ends`, after a space; empty if there is nothing.
std::string nameAfter(std::string_view text, std::string_view marker, const char* ends)
{
    const auto rest = after(text, marker).value_or("").substr(0, 200);
    auto name = trimmed(rest.substr(0, rest.find_first_of(ends)));
    if (name.ends_with('.'))
        name.remove_suffix(1);
    return name.empty() ? "" : " " + printable(name);
}

std::optional<Problem> findMissingOperator(const Pass& pass)
{
    // The C library prints what Python's interpreter raises.
    const auto said = pass.log + "\n" + pass.error["detail"].text();
    if (contains(said, "Select TensorFlow op(s)"))
        return Problem{"custom-operator",
                       "The runtime lacks the TensorFlow operator"
                           + nameAfter(after(said, "Node number ").value_or(""), "(", ")\n") + " that the model has.",
                       "Convert the model with TFLite's built-in operators only."};
    if (contains(said, "unresolved custom op"))
        return Problem{"custom-operator",
                       "The runtime lacks the custom operator" + nameAfter(said, "unresolved custom op: ", " \n")
                           + " that the model has.",
                       "Name the delegate that it was converted for, or convert it without that operator."};
    if (contains(said, "Didn't find op for builtin opcode"))
        return Problem{"runtime-too-old",
                       "The model's operator" + nameAfter(said, "for builtin opcode ", ".\n")
                           + " is newer than the runtime.",
                       "Convert it with a TensorFlow no newer than the board's TFLite."};
    return std::nullopt;
}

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
    if (code == "model-shape")
        return {code, "The runtime cannot run the model at these input shapes." + quoteOf(pass),
                "Set shapes that suit each other and the model's layers (--shape, --dim)."};
    if (code == "no-signatures")
        return {code, "This TFLite can run only a model's main subgraph, since it lacks " + detail + ".",
                "Use a newer TFLite, or export that signature as a model of its own."};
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
            "See the board log. If the model has dynamic dimensions, set sizes that it accepts (--shape, --dim)."};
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
    if (auto problem = findMissingOperator(pass))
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
