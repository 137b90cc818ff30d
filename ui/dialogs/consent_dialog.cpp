#include "ui/dialogs/consent_dialog.h"

#include "ui/charts/theme.h"
#include "ui/dialogs/simple_dialogs.h"

#include <QFontDatabase>
#include <QFormLayout>
#include <QPlainTextEdit>
#include <QPushButton>

namespace npuscope {
namespace {

constexpr const char* consentTitle = "Use these settings?";

/// Characters that could hide or reorder text are spelt out, and so is a run of spaces that could push it from view.
QString speltOut(const std::string& value)
{
    QString shown;
    char32_t previous = 0;
    for (const char32_t character : QString::fromStdString(value).toStdU32String()) {
        const bool isPlain = character == U' ' ? previous != U' ' : !QChar::isSpace(character);
        if (isPlain && QChar::isPrint(character))
            shown += QString::fromUcs4(&character, 1);
        else
            shown += QStringLiteral("\\u{%1}").arg(static_cast<uint>(character), 0, 16);
        previous = character;
    }
    return shown;
}

QStringList consentLines(const std::vector<ActiveSetting>& settings)
{
    QStringList lines;
    for (const auto& setting : settings) {
        if (!lines.empty())
            lines.append(QString());
        lines.append(speltOut(setting.title));
        for (const auto& [label, value] : setting.fields)
            lines.append(toQt("  " + label + ": ") + speltOut(value));
    }
    return lines;
}

} // namespace

void askForConsent(QWidget* window, const std::vector<ActiveSetting>& settings, const std::function<void(bool)>& answer)
{
    auto* dialog = new FormDialog(window, consentTitle);
    dialog->setMinimumWidth(680);
    dialog->addParagraph("This workspace holds settings that you have not typed or accepted on this computer. They "
                         "can run programs with your rights, here or on a board.",
                         "warning");
    auto* list = new QPlainTextEdit(consentLines(settings).join(u'\n'));
    list->setObjectName(QStringLiteral("Settings to accept"));
    list->setAccessibleName(list->objectName());
    list->setReadOnly(true);
    list->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    list->setMinimumHeight(200);
    dialog->form().addRow(list);
    dialog->addParagraph("If you accept, you are asked again only when they change. If you cancel, they stay in the "
                         "workspace unused, and its results still open and export.",
                         "muted");
    QObject::connect(dialog, &QDialog::finished, window, [answer](int result) { answer(result == QDialog::Accepted); });
    dialog->openWith("Accept and Continue", [] {});
    // The Enter that asked for the work must not accept as well.
    auto* cancel = dialog->findChild<QPushButton*>(QStringLiteral("Cancel"));
    cancel->setDefault(true);
    cancel->setFocus();
}

bool declineConsent(const QWidget& window)
{
    for (auto* dialog : window.findChildren<QDialog*>(toQt(consentTitle))) {
        if (dialog->isVisible()) {
            dialog->reject();
            return true;
        }
    }
    return false;
}

} // namespace npuscope
