#include "ui/dialogs/experiment_dialog.h"

#include "core/text/strings.h"
#include "ui/dialogs/simple_dialogs.h"

#include <QLineEdit>

#include <fmt/format.h>

namespace npuscope {
namespace {

/// A series of experiments is usually scored in one way.
std::string suggestedAccuracyName(const Result& result, const Results& all)
{
    if (!result.experiment.accuracyName.empty() || result.experiment.accuracy)
        return result.experiment.accuracyName;
    const auto named = std::find_if(all.rbegin(), all.rend(),
                                    [](const ResultPtr& other) { return !other->experiment.accuracyName.empty(); });
    return named == all.rend() ? "" : (*named)->experiment.accuracyName;
}

std::optional<double> accuracyFrom(std::string text)
{
    std::ranges::replace(text, ',', '.');
    const auto number = parseNumber(text);
    if (!number && !text.empty())
        throw BadInput("bad-accuracy", "The accuracy is not a number.", "Type one such as 71.8, or leave it empty.");
    return number;
}

} // namespace

void askForExperiment(QWidget* parent, Library& library, const ResultPtr& result)
{
    const auto& earlier = result->experiment;
    auto* dialog = new FormDialog(parent, "Change and accuracy");
    dialog->addParagraph("Kept with this run of " + result->name
                             + ". The accuracy comes from your own evaluation, and is shown as entered.",
                         "muted");
    auto* whatChanged = dialog->addLine("What changed", earlier.whatChanged, "Such as a 16-bit head");
    auto* accuracy =
        dialog->addLine("Accuracy", earlier.accuracy ? fmt::format("{}", *earlier.accuracy) : "", "Such as 71.8");
    auto* name = dialog->addLine("Measured as", suggestedAccuracyName(*result, library.results()), "Such as top-1 %");
    dialog->openWith("Save", [=, &library] {
        library.append(result->id,
                       {toEvent(Experiment{textOf(whatChanged), accuracyFrom(textOf(accuracy)), textOf(name)})});
    });
}

} // namespace npuscope
