#include "ui/views/timeline_page.h"

#include "core/figures/application_figures.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/flame_view.h"

#include <QGridLayout>
#include <QPushButton>

namespace npuscope {

TimelinePage::TimelinePage(const std::function<void(const std::string&)>& openLayers)
    : m_flame(new FlameView("Timeline chart"))
    , m_layers(styledButton("Show Its Layers", "flat", "Of the selected model, which is measured first if need be"))
{
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_flame, 0, 0);
    layout->addWidget(m_layers, 0, 0, Qt::AlignTop | Qt::AlignRight);
    m_layers->hide();
    connect(m_flame, &FlameView::navigated, this, &TimelinePage::offerLayers);
    connect(m_layers, &QPushButton::clicked, this, [this, openLayers] {
        if (const auto* model = selectedModel())
            openLayers(std::string(model->key));
    });
}

void TimelinePage::showFrame(const FrameTime& frame, const FrameChoice& choice)
{
    if (frame.trace == m_trace && choice == m_choice)
        return;
    const bool keepsView = m_trace && frame.trace && m_trace->id == frame.trace->id && choice == m_choice;
    m_trace = frame.trace;
    m_choice = choice;
    m_flame->setFigure(timelineFigure(frame, choice), keepsView);
    m_flame->navigate([&](FlameNavigator& navigator) {
        if (const auto focus = navigator.chart().focus; focus && !keepsView)
            navigator.show(*focus);
    });
}

const FlameItem* TimelinePage::selectedModel() const
{
    const auto& navigator = m_flame->navigator();
    const auto place = navigator.selection();
    const auto* item = place ? &navigator.chart().items[navigator.span(*place).item] : nullptr;
    return item && !item->key.empty() ? item : nullptr;
}

void TimelinePage::offerLayers()
{
    m_layers->setVisible(selectedModel() != nullptr);
}

} // namespace npuscope
