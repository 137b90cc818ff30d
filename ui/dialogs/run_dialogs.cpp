#include "ui/dialogs/run_dialogs.h"

#include "core/text/numbers.h"
#include "core/text/prose.h"
#include "ui/dialogs/simple_dialogs.h"

#include <QLineEdit>

namespace npuscope {
namespace {

constexpr const char* whereRunsGo =
    "Deleted runs move to the workspace's .deleted folder, from where they can be dropped back in.";

} // namespace

void askForNewName(QWidget* parent, Library& library, const std::string& name)
{
    auto* dialog = new FormDialog(parent, "Rename a model and its runs");
    auto* field = dialog->addLine("Name", name, "");
    field->selectAll();
    dialog->openWith("Rename", [field, name, &library] { library.rename(name, textOf(field)); });
    field->setFocus();
}

void askToRemoveModels(QWidget* parent, Library& library, const std::vector<std::string>& names)
{
    const auto removeAll = [names, &library] {
        for (const auto& name : names)
            library.removeModel(name);
    };
    std::size_t runs = 0;
    for (const auto& name : names)
        runs += library.history(name).size();
    if (runs == 0) {
        removeAll();
        return;
    }
    const bool isOne = names.size() == 1;
    auto* dialog = new FormDialog(parent, isOne ? "Remove this model?" : "Remove these models?");
    dialog->addParagraph(isOne ? names.front() + " and its " + formatCounted(runs, "run")
                                 + " leave the workspace. The model's own file stays."
                               : inWords(names) + " leave the workspace, with their " + formatCounted(runs, "run")
                                 + ". The models' own files stay.");
    dialog->addParagraph(whereRunsGo, "muted");
    dialog->openWith("Remove", removeAll);
}

void askToDeleteRun(QWidget* parent, Library& library, const std::string& runId)
{
    auto* dialog = new FormDialog(parent, "Delete this run?");
    dialog->addParagraph(whereRunsGo, "muted");
    dialog->openWith("Delete", [runId, &library] { library.deleteRun(runId); });
}

} // namespace npuscope
