#pragma once

#include "core/store/files.h"
#include "ui/widgets/appearance.h"

#include <QByteArray>

/// What is remembered for the user, across workspaces.
namespace npuscope::preferences {

ThemeChoice theme();
void setTheme(ThemeChoice choice);

Path defaultWorkspace();
/// The last one chosen in the window, or else the default.
Path workspace();
void setWorkspace(const Path& folder);
/// Writes the example workspace into the user's data folder, unless it is there. Throws Failure.
Path exampleWorkspace();

QByteArray windowGeometry();
void setWindowGeometry(const QByteArray& geometry);

} // namespace npuscope::preferences
