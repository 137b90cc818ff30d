#include "ui/views/view.h"

#include "ui/charts/theme.h"

namespace npuscope {

View::View(const char* name, Library& library)
    : m_library(library)
{
    setObjectName(toQt(name));
    connect(&library, &Library::changed, this, [this] {
        if (isVisible())
            refresh();
    });
}

void View::showEvent(QShowEvent*)
{
    refresh();
}

std::string View::selectedRunId() const
{
    const auto result = m_library.selectedResult();
    return result ? result->id : "";
}

} // namespace npuscope
