#pragma once

#include "core/store/files.h"

#include <QDialog>
#include <QDialogButtonBox>

class QFormLayout;
class QLineEdit;

/// Every dialog is opened without blocking, reports through a callback, and deletes itself.
namespace npuscope {

/// A form with buttons below it. `accept` may throw Failure, which is shown in the dialog and keeps it open.
class FormDialog : public QDialog {
public:
    FormDialog(QWidget* parent, const char* title);

    QFormLayout& form() const { return *m_form; }
    /// Adds a row, and names the field after its label.
    template <typename Field>
    Field* addField(const char* label, Field* field)
    {
        addNamedRow(label, field);
        return field;
    }
    QLineEdit* addLine(const char* label, const std::string& text, const char* placeholder);
    /// Adds a box for NAME=VALUE lines, and returns what reads it. That throws BadInput.
    std::function<std::vector<std::string>()> addEnvironment(const std::vector<std::string>& entries);
    /// Wrapped plain text across the form, in one of plainLabel()'s roles.
    void addParagraph(const std::string& text, const char* role = nullptr);
    QPushButton* addButton(const char* label, QDialogButtonBox::ButtonRole role);
    /// Adds the confirming button and Cancel, and opens the dialog.
    void openWith(const char* label, const std::function<void()>& accept);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addNamedRow(const char* label, QWidget* field);

    QFormLayout* m_form;
    QDialogButtonBox* m_buttons;
};

/// Without the space around it.
std::string textOf(const QLineEdit* field);

/// A window whose files no export may replace.
class InputHolder {
public:
    virtual ~InputHolder() = default;
    virtual std::vector<Path> inputFiles() const = 0;
};

/// Refuses the inputs of any InputHolder above `parent`. What `save` throws is shown.
void askWhereToSave(QWidget* parent, const std::string& suggestion, const char* filter,
                    const std::function<void(const Path&)>& save);
void askForFiles(QWidget* parent, const std::function<void(const std::vector<Path>&)>& use);
void askForFile(QWidget* parent, const char* title, const std::function<void(const Path&)>& use);
void askForFolder(QWidget* parent, const char* title, const std::function<void(const Path&)>& use);

void showProblem(QWidget* parent, const Problem& problem);
void showText(QWidget* parent, const char* title, const std::string& text);

} // namespace npuscope
