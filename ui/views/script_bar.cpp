#include "ui/views/script_bar.h"

#include "core/store/upload_list.h"
#include "core/text/strings.h"
#include "ui/dialogs/example_trace.h"
#include "ui/widgets/appearance.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QLabel>
#include <QPushButton>
#include <QUrl>

#include <algorithm>

namespace npuscope {

ScriptBar::ScriptBar(Library& library, Bench& bench)
    : m_library(library)
    , m_text(plainLabel(QStringLiteral("A trace shows which of an application's lines cost the frame."), "muted"))
    , m_example(exampleButton())
    , m_open(styledButton("Open in Editor"))
{
    setObjectName(QStringLiteral("Script"));
    m_example->setProperty("role", QStringLiteral("primary"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_text, 1);
    layout->addWidget(m_example);
    layout->addWidget(m_open);
    connect(m_example, &QPushButton::clicked, this, [this, &bench] { traceExample(this, m_library, bench); });
    connect(m_open, &QPushButton::clicked, this, &ScriptBar::openScript);
}

void ScriptBar::showFrame(const FrameTime& frame)
{
    const bool offersExample = m_library.traces().empty();
    m_script = frame.trace ? scriptOf(*frame.trace) : Path();
    m_text->setVisible(offersExample);
    m_open->setToolTip(plainTooltip(printable(m_script.string()) + "\nEach trace sends the files as they are then."));
    m_example->setVisible(offersExample);
    m_open->setVisible(!offersExample);
    setVisible(offersExample || !m_script.empty());
}

Path ScriptBar::scriptOf(const Result& trace) const
{
    const auto& launches = m_library.workspace().launches;
    const auto launch = std::ranges::find(launches, trace.name, &Launch::name);
    if (launch == launches.end() || launch->upload.empty() || !m_library.consent().covers(activeSetting(*launch)))
        return {};
    try {
        // A desktop might run a program that it is asked to open, so anything but Python is shown by its folder.
        const auto script = uploadedScript(launch->upload, launch->text);
        if (!script)
            return launch->upload;
        return script->extension() == ".py" ? *script : script->parent_path();
    } catch (const BadInput&) {
        // Starting the profile tells what is wrong with its command.
        return {};
    }
}

void ScriptBar::openScript()
{
    if (!QDesktopServices::openUrl(QUrl::fromEncoded("file://" + QByteArray(m_script.c_str()).toPercentEncoding("/"))))
        emit m_library.problemArose(
            {"no-editor", "This desktop has no program for " + m_script.string() + ".", "Open it in your editor."});
}

} // namespace npuscope
