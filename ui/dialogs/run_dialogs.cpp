#include "ui/dialogs/run_dialogs.h"

#include "core/text/numbers.h"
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

void askToRemoveModel(QWidget* parent, Library& library, const std::string& name)
{
    const auto runs = library.history(name);
    if (runs.empty()) {
        library.removeModel(name);
        return;
    }
    auto* dialog = new FormDialog(parent, "Remove this model?");
    dialog->addParagraph(name + " and its " + formatCounted(runs.size(), "run")
                         + " leave the workspace. The model's own file stays.");
    dialog->addParagraph(whereRunsGo, "muted");
    dialog->openWith("Remove", [runs, name, &library] {
        for (const auto& run : runs)
            library.deleteRun(run->id);
        library.removeModel(name);
    });
}

void askToDeleteRun(QWidget* parent, Library& library, const std::string& runId)
{
    auto* dialog = new FormDialog(parent, "Delete this run?");
    dialog->addParagraph(whereRunsGo, "muted");
    dialog->openWith("Delete", [runId, &library] { library.deleteRun(runId); });
}

} // namespace npuscope
