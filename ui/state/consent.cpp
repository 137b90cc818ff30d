#include "ui/state/consent.h"

#include <QSettings>

#include <algorithm>

namespace npuscope {
namespace {

QSettings consentRecord()
{
    return QSettings(QStringLiteral("npuscope"), QStringLiteral("consent"));
}

QString consentKey(const ActiveSetting& setting, const Path& folder)
{
    return QString::fromStdString("accepted/" + fingerprintOf(setting, folder));
}

} // namespace

Consent::Consent(Path workspaceFolder)
    : m_folder(std::move(workspaceFolder))
{
}

bool Consent::covers(const ActiveSetting& setting) const
{
    return setting.fields.empty() || consentRecord().contains(consentKey(setting, m_folder));
}

void Consent::grant(const ActiveSetting& setting) const
{
    if (!covers(setting))
        consentRecord().setValue(consentKey(setting, m_folder), true);
}

void Consent::grantTyped(const ActiveSetting& shown, const ActiveSetting& edited) const
{
    // By value alone, since another kind of launch gives the same text another label.
    const bool keepsAValue = std::ranges::any_of(edited.fields, [&](const ActiveSetting::Field& field) {
        return std::ranges::any_of(shown.fields, [&](const ActiveSetting::Field& old) {
            return QString::fromStdString(old.value).simplified() == QString::fromStdString(field.value).simplified();
        });
    });
    if (!keepsAValue || covers(shown))
        grant(edited);
}

void adoptOwnWorkspace(const Path& folder, bool wasOpenedBefore)
{
    if (consentRecord().contains("format"))
        return;
    consentRecord().setValue("format", 1);
    if (!wasOpenedBefore)
        return;
    try {
        for (const auto& setting : activeSettings(loadWorkspace(folder)))
            Consent(folder).grant(setting);
    } catch (const BadInput&) {
        // Opening that workspace tells what is wrong with it.
    }
}

} // namespace npuscope
