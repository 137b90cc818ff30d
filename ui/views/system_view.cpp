#include "ui/views/system_view.h"

#include "core/text/strings.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/short_label.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace npuscope {
namespace {

/// In the order of the view's charts.
constexpr std::array systemCharts{ChartKind::Load, ChartKind::Bandwidth, ChartKind::Temperature, ChartKind::Clocks};

std::string describeSampledRun(const ResultPtr& result)
{
    if (!result || result->system.empty())
        return {};
    return result->source == RunSource::System ? result->target : "During the run of " + result->name;
}

} // namespace

SystemView::SystemView(Library& library, Bench& bench)
    : View(ViewKind::System, library)
    , m_bench(bench)
    , m_watch(styledButton("Watch", nullptr, "Follow the board without measuring a model"))
    , m_caption(new ShortLabel)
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
    m_watch->setText(toQt(m_bench.isWatching() ? "Stop Watching" : "Watch"));
    m_watch->setEnabled(m_bench.isWatching() || !m_bench.current().isBusy());
    m_caption->setText(toQt(printable(describeSampledRun(library().selectedResult()))));
    const auto selected = library().selectedResult();
    const bool isWaiting = !selected || selected->system.empty();
    for (std::size_t index = 0; index < m_charts.size(); ++index) {
        auto figure = library().chart(systemCharts.at(index));
        m_charts[index]->parentWidget()->setVisible(!figure.isEmpty() || (index == 0 && isWaiting));
        m_charts[index]->setFigure(std::move(figure));
    }
}

} // namespace npuscope
