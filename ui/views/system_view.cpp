#include "ui/views/system_view.h"

#include "core/figures/system_figures.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace npuscope {

SystemView::SystemView(Library& library, Bench& bench)
    : View("System", library)
    , m_bench(bench)
    , m_watch(styledButton("Watch", nullptr, "Follow the board without measuring a model"))
    , m_caption(plainLabel({}, "muted"))
    , m_charts{new FigureView("Load"), new FigureView("DDR bandwidth"), new FigureView("Temperature"),
               new FigureView("Clocks")}
{
    m_caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    auto* tools = new QHBoxLayout;
    tools->addWidget(m_watch);
    tools->addWidget(m_caption, 1);
    layout->addLayout(tools);
    for (std::size_t first = 0; first < m_charts.size(); first += 2) {
        auto* row = new QHBoxLayout;
        row->addWidget(card(m_charts[first]), 1);
        row->addWidget(card(m_charts[first + 1]), 1);
        layout->addLayout(row);
    }

    connect(m_watch, &QPushButton::clicked, this, [this] {
        if (m_bench.isWatching())
            m_bench.stop();
        else
            m_bench.watch();
    });
    connect(&bench, &Bench::changed, this, &SystemView::refresh);
}

void SystemView::refresh()
{
    const auto result = library().selectedResult();
    const bool hasSamples = result && !result->system.empty();
    m_watch->setText(toQt(m_bench.isWatching() ? "Stop Watching" : "Watch"));
    m_watch->setEnabled(m_bench.isWatching() || !m_bench.current().isBusy());
    m_caption->setText(toQt(!hasSamples                               ? ""
                                : result->source == RunSource::System ? result->target
                                                                      : "During the run of " + result->name));
    for (std::size_t kind = 0; kind < m_charts.size(); ++kind) {
        auto figure = systemFigure(result, static_cast<SystemSeries::Kind>(kind));
        m_charts[kind]->parentWidget()->setVisible(!figure.isEmpty() || kind == 0);
        m_charts[kind]->setFigure(std::move(figure));
    }
}

} // namespace npuscope
