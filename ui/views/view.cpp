#include "ui/views/view.h"

#include "ui/charts/theme.h"
#include "ui/state/faults.h"

namespace npuscope {

View::View(const char* name, Library& library)
    : m_library(library)
{
    setObjectName(toQt(name));
    connect(&library, &Library::changed, this, [this] {
        if (isVisible())
            refreshOrComplain();
    });
}

void View::showEvent(QShowEvent*)
{
    refreshOrComplain();
}

void View::refreshOrComplain()
{
    try {
        refresh();
    } catch (const std::exception& exception) {
        emit m_library.problemArose(
            problemFrom(exception, "The " + objectName().toStdString() + " view cannot show these results"));
    }
}

std::string View::selectedRunId() const
{
    const auto result = m_library.selectedResult();
    return result ? result->id : "";
}

} // namespace npuscope
