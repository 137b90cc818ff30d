#include "ui/panels/inspector_panel.h"

#include "core/text/strings.h"
#include "ui/charts/layer_label.h"
#include "ui/widgets/appearance.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>

namespace npuscope {
namespace {

/// It never widens the panel, and shortens its label to the room that it gets.
class LinkButton : public QPushButton {
public:
    explicit LinkButton(const QString& label)
    {
        setObjectName(label);
        setAccessibleName(label);
        setProperty("role", QStringLiteral("link"));
        setToolTip(plainTooltip(label.toStdString()));
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        setText(QStringLiteral(" "));
    }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override
    {
        const auto fits = [this](const QString& text) { return fontMetrics().horizontalAdvance(text) <= width() - 4; };
        setText(withLastWordsDropped(objectName(), fits).replace(u'&', QStringLiteral("&&")));
    }
};

QLayout* factsGrid(const std::vector<Inspection::Fact>& facts)
{
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(1, 1);
    for (int row = 0; const auto& [name, value] : facts) {
        std::vector<std::string> printed;
        for (const auto line : lines(value))
            printed.push_back(printable(line));
        auto* label = wrappedLabel(joined(printed, "\n"), nullptr);
        label->setObjectName(toQt(name));
        grid->addWidget(plainLabel(toQt(name), "muted"), row, 0, Qt::AlignTop);
        grid->addWidget(label, row++, 1);
    }
    return grid;
}

} // namespace

InspectorPanel::InspectorPanel(Library& library)
    : m_library(library)
{
    setObjectName(QStringLiteral("Inspector"));
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&library, &Library::changed, this, &InspectorPanel::refresh);
    connect(&library.parts(), &PartSelection::changed, this, &InspectorPanel::refresh);
}

void InspectorPanel::refresh()
{
    const auto view = m_library.workspace().currentView;
    const bool isInsideModel = view == ViewKind::Layers || view == ViewKind::Graph || view == ViewKind::Operators;
    auto inspection = isInsideModel ? m_library.parts().inspectionOf(m_library.selectedResult()) : std::nullopt;
    if (inspection == m_shown)
        return;
    // The click that led here may be one on the old page.
    if (auto* old = takeWidget())
        old->deleteLater();
    if (inspection)
        setWidget(makePage(*inspection));
    m_shown = std::move(inspection);
    emit filled(m_shown.has_value());
}

QWidget* InspectorPanel::makePage(const Inspection& inspection)
{
    auto* page = surface();
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(10, 6, 10, 8);
    layout->setSpacing(4);
    auto* back = styledButton("‹ Whole model", "link", "Clear the selection (Esc in the chart)");
    connect(back, &QPushButton::clicked, &m_library.parts(), &PartSelection::clear);
    layout->addWidget(back, 0, Qt::AlignLeft);
    auto* title = wrappedLabel(printable(inspection.title), "title");
    title->setObjectName(QStringLiteral("Inspected"));
    layout->addWidget(title);
    if (!inspection.note.empty())
        layout->addWidget(wrappedLabel(printable(inspection.note), "info"));
    layout->addLayout(factsGrid(inspection.facts));
    const auto addHeading = [&](const std::string& heading) {
        layout->addSpacing(6);
        layout->addWidget(plainLabel(toQt(heading).toUpper(), "heading"));
    };
    for (const auto& [heading, links] : inspection.groups) {
        addHeading(heading);
        for (const auto& link : links)
            layout->addWidget(makeLink(link));
    }
    if (!inspection.tensorName.empty()) {
        addHeading("Tensor");
        layout->addWidget(wrappedLabel(printable(inspection.tensorName), nullptr));
    }
    layout->addStretch();
    return page;
}

QWidget* InspectorPanel::makeLink(const Inspection::Link& link)
{
    if (link.node < 0 && link.layer < 0)
        return wrappedLabel(printable(link.text), "muted");
    auto* button = new LinkButton(toQt(printable(link.text)));
    connect(button, &QPushButton::clicked, this, [this, link] {
        if (link.node >= 0)
            m_library.parts().selectNode(m_library.selectedResult(), link.node);
        else
            m_library.parts().selectLayers(m_library.selectedResult(), {link.layer});
    });
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->addWidget(button, 1);
    if (!link.aside.empty())
        layout->addWidget(plainLabel(toQt(link.aside), "muted"));
    return row;
}

} // namespace npuscope
