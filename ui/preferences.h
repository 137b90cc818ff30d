#pragma once

#include "core/store/files.h"
#include "ui/widgets/appearance.h"

#include <QByteArray>
#include <QStringList>

class QSplitter;

/// What is remembered for the user, across workspaces.
namespace npuscope::preferences {

ThemeChoice theme();
void setTheme(ThemeChoice choice);

Path defaultWorkspace();
/// The last one chosen in the window, or else the default.
Path workspace();
void setWorkspace(const Path& folder);
/// Newest first, without those that are gone.
std::vector<Path> recentWorkspaces();
/// Writes the example workspace into the user's data folder, unless it is there. Throws Failure.
Path exampleWorkspace();

/// Restores what the user last dragged it to, and keeps that up to date.
void rememberSizes(QSplitter& splitter, const char* name);

QStringList foldedPanes();
void setFoldedPanes(const QStringList& panes);

/// The saved state of the window, or of one of its splitters.
QByteArray layout(const QString& name);
void setLayout(const QString& name, const QByteArray& state);

} // namespace npuscope::preferences
