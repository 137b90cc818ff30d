#include "ui/dialogs/board_dialogs.h"

#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "core/writers/board_description.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/appearance.h"

#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

namespace npuscope {
namespace {

void showSelfTest(QWidget* parent, const SelfTest& test)
{
    auto* dialog = new FormDialog(parent, allHold(test.checks) ? "Self-test passed" : "Self-test failed");
    for (const auto& check : test.checks)
        dialog->addParagraph(check.name + ": " + std::string(verdictName(check.verdict)) + "\n" + check.evidence,
                             check.verdict == Check::Verdict::Failed ? "error" : "info");
    dialog->addParagraph(
        "The file for a bug report holds these checks and the board's raw output, but no address, key or password.",
        "muted");
    QObject::connect(dialog->addButton("Save for a Bug Report…", QDialogButtonBox::ActionRole), &QPushButton::clicked,
                     dialog, [dialog, report = test.report] {
                         askWhereToSave(dialog, "npuscope-self-test.txt", "Text (*.txt)",
                                        [report](const Path& path) { writeFile(path, report); });
                     });
    dialog->addButton("Close", QDialogButtonBox::RejectRole);
    dialog->open();
}

void listFoundModels(QListWidget& list, const BoardConnection& connection)
{
    const auto& models = connection.foundModels();
    if (std::cmp_equal(list.count(), models.size()))
        return;
    list.clear();
    for (const auto& model : models) {
        auto* item = new QListWidgetItem(toQt(model.path + "   (" + model.describeSize() + ")"), &list);
        item->setData(Qt::UserRole, toQt(model.path));
        item->setCheckState(Qt::Unchecked);
    }
}

} // namespace

void editBoard(QWidget* parent, Bench& bench, const std::optional<BoardConfig>& existing)
{
    const auto old = existing.value_or(BoardConfig{});
    auto* dialog = new FormDialog(parent, existing ? "Edit board" : "Add a board");
    auto* address = dialog->addLine("Address", old.address, "root@192.168.1.20, or an alias from ~/.ssh/config");
    auto* name = dialog->addLine("Name", old.name, "Shown in tables and charts; the address by default");
    auto* identity = dialog->addLine("Key file", old.identityFile, "ssh-agent and your usual keys by default");
    dialog->addParagraph("A stock board needs only its address. A password is asked for when the board wants one, and "
                         "is never stored. The rest is for unusual images, and refers to the board.",
                         "muted");
    auto* library = dialog->addLine("Runtime library", old.runtimeLibrary, "Found automatically");
    auto* delegate = dialog->addLine("Delegate", old.delegate, "The NPU's own by default; or the path of another");
    const auto environment = dialog->addEnvironment(old.environment);
    dialog->openWith(existing ? "Save and Connect" : "Add and Connect", [=, &bench] {
        BoardConfig config{textOf(name),  textOf(address), textOf(identity),
                           environment(), textOf(library), textOf(delegate)};
        if (!config.isLocal())
            SshAddress::parse(config.address);
        if (config.identityFile.starts_with("~/"))
            config.identityFile.replace(0, 1, QDir::homePath().toStdString());
        bench.saveBoard(config, existing ? old.displayName() : "");
    });
    address->setFocus();
}

void showBoardDetails(QWidget* parent, Bench& bench)
{
    const auto& probe = bench.current().probe();
    auto* dialog = new FormDialog(parent, "Board details");
    for (const auto& obstacle : probe.obstacles)
        dialog->addParagraph(obstacle.message(), "warning");
    for (const auto& [label, value] : boardFields(probe.board, probe.runtime, probe.otherRuntime)) {
        auto* field = dialog->addField(label.c_str(), plainLabel(toQt(value)));
        field->setWordWrap(true);
        field->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    QObject::connect(dialog->addButton("Run Self-Test", QDialogButtonBox::ActionRole), &QPushButton::clicked, dialog,
                     [parent, dialog, &bench] {
                         startSelfTest(parent, bench);
                         dialog->accept();
                     });
    dialog->addButton("Close", QDialogButtonBox::RejectRole);
    dialog->open();
}

void startSelfTest(QWidget* parent, Bench& bench)
{
    bench.selfTest([parent](const SelfTest& test) { showSelfTest(parent, test); });
}

void pickBoardModels(QWidget* parent, Library& library, Bench& bench)
{
    auto& connection = bench.current();
    auto* dialog = new FormDialog(parent, "Models on the board");
    dialog->addParagraph(connection.config().isLocal()
                             ? "This computer is not searched. Choose a board first, or add files."
                             : "Found under the home folders, /opt, /data, /run/media and the TFLite examples.",
                         "muted");
    auto* list = new QListWidget;
    list->setAccessibleName(QStringLiteral("Models found"));
    list->setMinimumSize(620, 260);
    list->setTextElideMode(Qt::ElideLeft);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    dialog->form().addRow(list);
    auto* other = dialog->addLine("Another path", "", "/path/on/the/board/model.tflite");
    listFoundModels(*list, connection);
    QObject::connect(&connection, &BoardConnection::changed, list,
                     [list, &connection] { listFoundModels(*list, connection); });

    dialog->openWith("Add", [list, other, &library] {
        std::vector<std::string> paths;
        for (int row = 0; row < list->count(); ++row) {
            if (list->item(row)->checkState() == Qt::Checked)
                paths.push_back(list->item(row)->data(Qt::UserRole).toString().toStdString());
        }
        if (!textOf(other).empty())
            paths.push_back(textOf(other));
        if (paths.empty())
            throw BadInput("no-models", "Nothing is ticked.", "Tick a model, or type a path.");
        for (const auto& path : paths)
            library.selectModel(library.addModel({path, true}));
    });
    // Last, so that a question about the board comes up in front.
    bench.enqueueOnCurrent({});
}

} // namespace npuscope
