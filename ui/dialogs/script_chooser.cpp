#include "ui/dialogs/script_chooser.h"

#include "core/store/upload_list.h"
#include "core/text/shell_words.h"
#include "remote/jobs/launch_upload.h"
#include "ui/dialogs/board_browser.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/segmented_control.h"

#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include <algorithm>

namespace npuscope {
namespace {

Launch::Kind chosenKind(const ScriptFields& fields)
{
    return static_cast<Launch::Kind>(fields.kind->current());
}

/// A command that runs that script already keeps its arguments.
void fillInScript(const ScriptFields& fields, const std::string& name)
{
    if (chosenKind(fields) == Launch::Kind::Pipeline)
        return;
    const auto launch = runningScript({.interpreter = textOf(fields.interpreter)}, name);
    if (!textOf(fields.command).starts_with(launch.text + " "))
        fields.command->setText(toQt(launch.text));
    fields.interpreter->setText(toQt(launch.interpreter));
    fields.command->setFocus();
}

/// The script that a folder is most likely started by.
std::optional<std::string> mainScriptOf(const std::vector<UploadEntry>& entries)
{
    std::vector<std::string> scripts;
    for (const auto& entry : entries) {
        if (!entry.isFolder && entry.name.ends_with(".py") && !Path(entry.name).has_parent_path())
            scripts.push_back(entry.name);
    }
    for (const char* usual : {"main.py", "app.py", "__main__.py"}) {
        if (std::ranges::count(scripts, usual) > 0)
            return usual;
    }
    return scripts.size() == 1 ? std::optional(scripts.front()) : std::nullopt;
}

void takeFromBoard(const ScriptFields& fields, QLineEdit& upload, const std::string& folder, const std::string& file)
{
    upload.clear();
    if (chosenKind(fields) == Launch::Kind::EdgeAiConfig && !file.empty()) {
        fields.command->setText(toQt("board:" + (Path(folder) / file).string()));
        return;
    }
    fields.folder->setText(toQt(folder));
    if (!file.empty())
        fillInScript(fields, file);
}

void takeFromHere(const ScriptFields& fields, QLineEdit& upload, const Path& path)
{
    const auto script = mainScriptOf(listUpload(path));
    upload.setText(toQt(path.string()));
    fields.folder->clear();
    if (std::error_code error; !std::filesystem::is_directory(path, error))
        fillInScript(fields, path.filename());
    else if (script && !uploadedScript(path, textOf(fields.command)))
        fillInScript(fields, *script);
}

void insertRowAbove(QFormLayout& form, QWidget* below, const char* label, QWidget* field)
{
    int row = 0;
    form.getWidgetPosition(below, &row, nullptr);
    auto* caption = plainLabel(toQt(label), "muted");
    caption->setBuddy(field);
    form.insertRow(row, caption, field);
}

} // namespace

std::function<std::string()> addScriptChooser(FormDialog& dialog, Bench& bench, const ScriptFields& fields,
                                              const Launch& shown)
{
    auto* browse = styledButton("Browse the Board…", nullptr, "Pick a script or a folder that is on the board");
    auto* script = styledButton("Upload a Script…", nullptr, "Run one file from this computer on the board");
    auto* folder = styledButton("Upload a Folder…", nullptr, "Run an application from this computer on the board");
    auto* upload = new QLineEdit(toQt(shown.upload));
    upload->setObjectName(QStringLiteral("Upload"));
    upload->setPlaceholderText(QStringLiteral("Nothing; or a script or a folder here, sent before each trace"));
    insertRowAbove(dialog.form(), fields.command, "From", sideBySide({browse, script, folder}));
    insertRowAbove(dialog.form(), fields.command, "Upload", upload);
    for (auto* before = fields.command->previousInFocusChain();
         auto* next : std::initializer_list<QWidget*>{browse, script, folder, upload, fields.command})
        QWidget::setTabOrder(std::exchange(before, next), next);

    QObject::connect(browse, &QPushButton::clicked, &dialog, [=, &bench] {
        browseBoard(
            browse, bench, textOf(upload).empty() ? textOf(fields.folder) : "",
            [=](const std::string& place, const std::string& file) { takeFromBoard(fields, *upload, place, file); });
    });
    const auto take = [=](const Path& path) { takeFromHere(fields, *upload, path); };
    QObject::connect(script, &QPushButton::clicked, &dialog, [=] { askForFile(script, "Upload a Script", take); });
    QObject::connect(folder, &QPushButton::clicked, &dialog, [=] { askForFolder(folder, "Upload a Folder", take); });

    const auto showState = [=, onBoard = fields.folder->placeholderText()] {
        for (auto* widget : std::initializer_list<QWidget*>{script, folder, upload})
            widget->setEnabled(chosenKind(fields) != Launch::Kind::EdgeAiConfig);
        const bool uploads = upload->isEnabled() && !textOf(upload).empty();
        fields.folder->setPlaceholderText(uploads ? QStringLiteral("The uploaded copy; or a folder inside it")
                                                  : onBoard);
    };
    QObject::connect(fields.kind, &SegmentedControl::chosen, &dialog, showState);
    QObject::connect(upload, &QLineEdit::textChanged, &dialog, showState);
    showState();

    return [upload, stored = shown.upload]() -> std::string {
        auto path = textOf(upload);
        if (path.empty() || !upload->isEnabled())
            return {};
        // The field cannot hold the bytes of a name that is not UTF-8.
        if (upload->text() == toQt(stored))
            return stored;
        if (path.starts_with("~/"))
            path.replace(0, 1, QDir::homePath().toStdString());
        return uploadPath(path);
    };
}

} // namespace npuscope
