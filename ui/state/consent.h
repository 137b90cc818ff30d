#pragma once

#include "core/store/active_settings.h"

namespace npuscope {

/// Which active settings of one workspace this user has typed or accepted on this computer. The record is among the
/// user's own settings, where no workspace can bring it along.
class Consent {
public:
    explicit Consent(Path workspaceFolder);

    bool covers(const ActiveSetting& setting) const;
    void grant(const ActiveSetting& setting) const;
    /// For a dialog that showed `shown` and returned `edited`: grants it, unless it keeps a value that has no consent.
    void grantTyped(const ActiveSetting& shown, const ActiveSetting& edited) const;

private:
    Path m_folder;
};

/// Releases that kept no consent wrote the user's own settings to the default workspace. If one of them has had it
/// open, what it holds is granted. Only the first call for a user does anything.
void adoptOwnWorkspace(const Path& folder, bool wasOpenedBefore);

} // namespace npuscope
