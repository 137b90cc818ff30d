#include "ui/dialogs/login_dialogs.h"

#include "core/text/strings.h"
#include "remote/jobs/board_claim.h"
#include "ui/charts/theme.h"
#include "ui/dialogs/consent_dialog.h"
#include "ui/dialogs/simple_dialogs.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace npuscope {
namespace {

void askAboutHostKey(QWidget* window, const HostKey& key, const std::function<void(bool)>& answer)
{
    auto* dialog = new FormDialog(window, key.hasChanged ? "The host key has changed" : "Trust this board?");
    if (key.hasChanged)
        dialog->addParagraph(key.host
                                 + " has a different key from the one on record. That is normal after reflashing a "
                                   "board. If you did not expect it, another machine may be answering at this address.",
                             "warning");
    else
        dialog->addParagraph("This is the first connection to " + key.host
                             + ". Check that the fingerprint is your board's.");
    dialog->addParagraph(key.type + "\n" + key.fingerprint, "info");
    QObject::connect(dialog, &QDialog::finished, window, [answer](int result) { answer(result == QDialog::Accepted); });
    dialog->openWith(key.hasChanged ? "Replace the Key" : "Trust and Connect", [] {});
    // Enter must not replace a key by accident.
    if (key.hasChanged)
        dialog->findChild<QPushButton*>(QStringLiteral("Cancel"))->setDefault(true);
}

void askForSecret(QWidget* window, const std::string& question, bool mayEcho,
                  const std::function<void(std::optional<std::string>)>& answer)
{
    auto* dialog = new FormDialog(window, "Log in");
    dialog->addParagraph(question);
    auto* field = new QLineEdit;
    field->setAccessibleName(toQt(question));
    field->setEchoMode(mayEcho ? QLineEdit::Normal : QLineEdit::Password);
    dialog->form().addRow(field);
    dialog->addParagraph("It is used for this connection only, and never stored.", "muted");
    QObject::connect(dialog, &QDialog::finished, window, [answer, field](int result) {
        answer(result == QDialog::Accepted ? std::optional(field->text().toStdString()) : std::nullopt);
    });
    dialog->openWith("Log In", [] {});
    field->setFocus();
}

void askAboutDemo(QWidget* window, const std::string& board, const NpuSpec& npu,
                  const std::function<void(bool)>& answer)
{
    auto* dialog = new FormDialog(window, "Stop the board's demo?");
    dialog->addParagraph("The demo is running on " + printable(board) + " and may share the " + npu.shortName
                         + ", which would slow the models. npuscope can stop it while it "
                           "measures, and start it again afterwards.");
    dialog->addParagraph(demoSideEffects, "warning");
    dialog->addParagraph("Your answer holds until you disconnect.", "muted");
    QObject::connect(dialog, &QDialog::finished, window, [answer](int result) { answer(result == QDialog::Accepted); });
    dialog->openWith("Stop It While Measuring", [] {});
    dialog->findChild<QPushButton*>(QStringLiteral("Cancel"))->setText(QStringLiteral("Leave It Running"));
}

} // namespace

UserPrompts dialogPrompts(QWidget* window)
{
    return {std::bind_front(askAboutHostKey, window), std::bind_front(askForSecret, window),
            std::bind_front(askAboutDemo, window), std::bind_front(askForConsent, window)};
}

} // namespace npuscope
