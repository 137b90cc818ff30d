#include "ui/preferences.h"

#include "core/store/workspace.h"
#include "resources/resources.h"

#include <QSettings>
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
    const Path last = store().value("workspace").toString().toStdString();
    return !last.empty() && isWorkspace(last) ? last : defaultWorkspace();
}

void setWorkspace(const Path& folder)
{
    store().setValue("workspace", toQt(folder.string()));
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

QByteArray windowGeometry()
{
    return store().value("geometry").toByteArray();
}

void setWindowGeometry(const QByteArray& geometry)
{
    store().setValue("geometry", geometry);
}

} // namespace npuscope::preferences
