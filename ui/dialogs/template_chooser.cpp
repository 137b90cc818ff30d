#include "ui/dialogs/template_chooser.h"

#include "core/text/strings.h"
#include "ui/charts/deck_export.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/appearance.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QSettings>

namespace npuscope {
namespace {

constexpr const char* templateKey = "deckTemplate";

QSettings templateRecord()
{
    return QSettings(QStringLiteral("npuscope"), QStringLiteral("npuscope"));
}

} // namespace

TemplateChooser::TemplateChooser(std::function<void()> changed)
    : m_changed(std::move(changed))
    , m_file(templateRecord().value(toQt(templateKey)).toString().toStdString())
    , m_name(plainLabel())
    , m_remove(styledButton("No Template"))
{
    auto* browse = styledButton("Choose Template…", nullptr, "A .potx or .pptx with your company's look");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    for (auto* button : {browse, m_remove}) {
        button->setAutoDefault(false);
        layout->addWidget(button);
    }
    layout->addWidget(m_name, 1);
    connect(m_remove, &QPushButton::clicked, this, [this] { choose({}); });
    connect(browse, &QPushButton::clicked, this, [this] {
        askForFile(this, "Choose a template", [this](const Path& file) {
            checkTemplate(file);
            choose(file);
        });
    });
    showChoice();
}

void TemplateChooser::choose(const Path& file)
{
    m_file = file;
    templateRecord().setValue(toQt(templateKey), toQt(file.string()));
    showChoice();
    m_changed();
}

void TemplateChooser::showChoice()
{
    m_remove->setHidden(m_file.empty());
    m_name->setText(m_file.empty()
                        ? QString()
                        : toQt(printable(m_file.filename().string()) + " (the previews do not show its look)"));
    m_name->setToolTip(plainTooltip(printable(m_file.string())));
}

} // namespace npuscope
