#include "ui/dialogs/simple_dialogs.h"

#include "core/session/output_guard.h"
#include "core/store/board_config.h"
#include "core/text/strings.h"
#include "core/text/window_wording.h"
#include "ui/state/faults.h"
#include "ui/widgets/appearance.h"

#include <QFileDialog>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShowEvent>

#include <algorithm>

namespace npuscope {
namespace {

QFileDialog* makeFileDialog(QWidget* parent, const char* title, QFileDialog::FileMode mode,
                            const std::function<void(const std::vector<Path>&)>& use)
{
    auto* dialog = new QFileDialog(parent->window(), toQt(title));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, [parent, use](const QStringList& files) {
        std::vector<Path> paths;
        for (const auto& file : files)
            paths.emplace_back(file.toStdString());
        try {
            use(paths);
        } catch (const std::exception& exception) {
            showProblem(parent, problemFrom(exception, "That could not be done"));
        }
    });
    return dialog;
}

} // namespace

FormDialog::FormDialog(QWidget* parent, const char* title)
    : QDialog(parent ? parent->window() : nullptr)
    , m_form(new QFormLayout)
    , m_buttons(new QDialogButtonBox)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(toQt(title));
    setObjectName(windowTitle());
    setMinimumWidth(520);
    m_form->setHorizontalSpacing(14);
    m_form->setVerticalSpacing(8);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 16, 20, 16);
    layout->setSpacing(12);
    layout->addWidget(plainLabel(windowTitle(), "title"));
    layout->addLayout(m_form, 1);
    layout->addWidget(m_buttons);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void FormDialog::showEvent(QShowEvent* event)
{
    // Qt opens a dialog at two thirds of the screen at most, and a minimum width of our own hides the layout's.
    setMinimumWidth(std::max(minimumWidth(), layout()->totalMinimumSize().width()));
    // Qt sizes a dialog with wrapped text for a narrower width than its minimum, and so too tall.
    if (layout()->hasHeightForWidth() && !event->spontaneous())
        resize(width(), layout()->totalHeightForWidth(width()));
    QDialog::showEvent(event);
}

void FormDialog::addNamedRow(const char* label, QWidget* field)
{
    if (field->objectName().isEmpty())
        field->setObjectName(toQt(label));
    auto* caption = plainLabel(toQt(label), "muted");
    caption->setBuddy(field);
    m_form->addRow(caption, field);
}

QLineEdit* FormDialog::addLine(const char* label, const std::string& text, const char* placeholder)
{
    auto* field = addField(label, new QLineEdit(toQt(text)));
    field->setPlaceholderText(toQt(placeholder));
    return field;
}

std::function<std::vector<std::string>()> FormDialog::addEnvironment(const std::vector<std::string>& entries)
{
    auto* box = addField("Environment", new QPlainTextEdit(toQt(joined(entries, "\n"))));
    box->setPlaceholderText(QStringLiteral("NAME=VALUE, one on each line"));
    box->setTabChangesFocus(true);
    box->setFixedHeight(64);
    return [box] {
        std::vector<std::string> read;
        for (const auto& line : box->toPlainText().split(u'\n')) {
            if (!line.trimmed().isEmpty())
                checkEnvironmentEntry(read.emplace_back(line.trimmed().toStdString()));
        }
        return read;
    };
}

std::string textOf(const QLineEdit* field)
{
    return field->text().trimmed().toStdString();
}

void FormDialog::addParagraph(const std::string& text, const char* role)
{
    auto* label = plainLabel(toQt(wordedForWindow(text)), role);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_form->addRow(label);
}

QPushButton* FormDialog::addButton(const char* label, QDialogButtonBox::ButtonRole role)
{
    auto* button = styledButton(label);
    m_buttons->addButton(button, role);
    return button;
}

void FormDialog::openWith(const char* label, const std::function<void()>& accept)
{
    auto* complaint = plainLabel({}, "error-text");
    complaint->setObjectName(QStringLiteral("Complaint"));
    complaint->setWordWrap(true);
    complaint->hide();
    static_cast<QVBoxLayout*>(layout())->insertWidget(2, complaint);
    addButton("Cancel", QDialogButtonBox::RejectRole);
    addButton(label, QDialogButtonBox::AcceptRole)->setDefault(true);
    connect(m_buttons, &QDialogButtonBox::accepted, this, [this, accept, complaint] {
        try {
            accept();
            QDialog::accept();
        } catch (const std::exception& exception) {
            complaint->setText(toQt(wordedForWindow(problemFrom(exception, "That could not be done").message())));
            complaint->show();
            adjustSize();
        }
    });
    open();
}

void askWhereToSave(QWidget* parent, const std::string& suggestion, const char* filter,
                    const std::function<void(const Path&)>& save)
{
    auto* dialog = makeFileDialog(parent, "Save", QFileDialog::AnyFile, [parent, save](const std::vector<Path>& paths) {
        for (const auto* widget = parent; widget; widget = widget->parentWidget()) {
            if (const auto* holder = dynamic_cast<const InputHolder*>(widget))
                checkOutputIsNoInput(paths.at(0), holder->inputFiles());
        }
        save(paths.at(0));
    });
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilter(toQt(filter));
    dialog->setDefaultSuffix(toQt(Path(suggestion).extension().string()));
    dialog->selectFile(toQt(suggestion));
    dialog->open();
}

void askForFiles(QWidget* parent, const std::function<void(const std::vector<Path>&)>& use)
{
    makeFileDialog(parent, "Add Models or Results", QFileDialog::ExistingFiles, use)->open();
}

void askForFile(QWidget* parent, const char* title, const std::function<void(const Path&)>& use)
{
    makeFileDialog(parent, title, QFileDialog::ExistingFile, [use](const std::vector<Path>& paths) {
        use(paths.at(0));
    })->open();
}

void askForFolder(QWidget* parent, const char* title, const std::function<void(const Path&)>& use)
{
    auto* dialog = makeFileDialog(parent, title, QFileDialog::Directory,
                                  [use](const std::vector<Path>& paths) { use(paths.at(0)); });
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

void showProblem(QWidget* parent, const Problem& problem)
{
    auto* dialog = new FormDialog(parent, "That did not work");
    dialog->addParagraph(problem.message(), "error");
    dialog->addButton("Close", QDialogButtonBox::RejectRole);
    dialog->open();
}

void showText(QWidget* parent, const char* title, const std::string& text)
{
    auto* dialog = new FormDialog(parent, title);
    auto* view = new QPlainTextEdit;
    view->setReadOnly(true);
    view->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    view->setPlainText(toQt(text));
    view->setMinimumSize(720, 380);
    dialog->form().addRow(view);
    dialog->addButton("Close", QDialogButtonBox::RejectRole);
    dialog->show();
}

} // namespace npuscope
