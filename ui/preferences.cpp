#include "ui/preferences.h"

#include "core/store/path_text.h"
#include "core/store/workspace.h"
#include "resources/resources.h"

#include <QSettings>
#include <QSplitter>
#include <QStandardPaths>

namespace npuscope::preferences {
namespace {

QSettings store()
{
    return QSettings(QStringLiteral("npuscope"), QStringLiteral("npuscope"));
}

Path dataFolder()
{
    return Path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) / "npuscope";
}

constexpr std::string_view encodedPathPrefix = "file:";

/// Settings hold Unicode, so any other name is stored as a URL.
QString folderSetting(const Path& folder)
{
    const auto bytes = folder.string();
    return QString::fromStdString(
        asStoredText(bytes) == bytes ? bytes : std::string(encodedPathPrefix) + percentEncoded(bytes));
}

Path folderFromSetting(const QString& setting)
{
    const auto text = setting.toStdString();
    return text.starts_with(encodedPathPrefix) ? percentDecoded(text.substr(encodedPathPrefix.size())) : text;
}

} // namespace

ThemeChoice theme()
{
    return static_cast<ThemeChoice>(std::clamp(store().value("theme").toInt(), 0, static_cast<int>(ThemeChoice::Dark)));
}

void setTheme(ThemeChoice choice)
{
    store().setValue("theme", static_cast<int>(choice));
}

Path defaultWorkspace()
{
    return dataFolder() / "workspace";
}

Path workspace()
{
    const auto last = folderFromSetting(store().value("workspace").toString());
    return !last.empty() && isWorkspace(last) ? last : defaultWorkspace();
}

void setWorkspace(const Path& folder)
{
    constexpr qsizetype mostRecent = 8;
    const auto path = folderSetting(folder);
    auto recent = store().value("recent").toStringList();
    recent.removeAll(path);
    recent.prepend(path);
    store().setValue("recent", recent.mid(0, mostRecent));
    store().setValue("workspace", path);
}

std::vector<Path> recentWorkspaces()
{
    std::vector<Path> folders;
    for (const auto& path : store().value("recent").toStringList()) {
        if (isWorkspace(folderFromSetting(path)))
            folders.push_back(folderFromSetting(path));
    }
    return folders;
}

Path exampleWorkspace()
{
    auto folder = dataFolder() / "example";
    if (isWorkspace(folder))
        return folder;
    for (const auto& file : resources::exampleWorkspace()) {
        makeFolder((folder / file.name).parent_path());
        writeFile(folder / file.name, file.bytes);
    }
    return folder;
}

QStringList foldedPanes()
{
    return store().value("folded").toStringList();
}

void setFoldedPanes(const QStringList& panes)
{
    store().setValue("folded", panes);
}

QByteArray layout(const QString& name)
{
    return store().value(name).toByteArray();
}

void setLayout(const QString& name, const QByteArray& state)
{
    store().setValue(name, state);
}

void rememberSizes(QSplitter& splitter, const char* name)
{
    splitter.restoreState(layout(toQt(name)));
    QObject::connect(&splitter, &QSplitter::splitterMoved, &splitter,
                     [&splitter, name] { setLayout(toQt(name), splitter.saveState()); });
}

} // namespace npuscope::preferences
