#include "ui/views/view.h"

#include "remote/jobs/backends/backend.h"
#include "ui/charts/theme.h"
#include "ui/state/faults.h"

namespace npuscope {
namespace {

QString titleOfView(ViewKind kind)
{
    if (kind == ViewKind::Compiler)
        return toQt(modelCompiler().name);
    auto title = toQt(viewName(kind));
    title[0] = title[0].toUpper();
    return title;
}

} // namespace

View::View(ViewKind kind, Library& library)
    : m_kind(kind)
    , m_library(library)
{
    setObjectName(titleOfView(kind));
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
