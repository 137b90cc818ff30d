#include "ui/presentation.h"

#include "core/text/strings.h"
#include "ui/charts/slide_painter.h"
#include "ui/widgets/appearance.h"

#include <QKeyEvent>
#include <QPainter>
#include <fmt/format.h>

namespace npuscope {
namespace {

/// In the order of their views.
std::vector<ChartKind> chartsAfter(const std::vector<DeckPage>& story, const DeckChoices& choices)
{
    std::vector<ChartKind> kinds;
    for (const auto& chart : chartDefinitions()) {
        if (chart.isPresented && std::ranges::count(story, chart.name, &DeckPage::id) == 0
            && !choices.dropped.contains(chart.name))
            kinds.push_back(chart.kind);
    }
    std::ranges::stable_sort(kinds, {}, [](ChartKind kind) { return chartDefinition(kind).view; });
    return kinds;
}

struct LiveMark {
    std::string text;
    QColor colour;
};

LiveMark liveMarkOf(const Replayer& replayer, const ResultPtr& selected)
{
    if (replayer.isPlaying())
        return {"REPLAY", currentTheme().warning};
    if (selected && selected->status == RunStatus::Running)
        return {"LIVE", currentTheme().good};
    return {"", currentTheme().muted};
}

bool isBlank(const Slide& slide)
{
    return slide.figure.isEmpty() && std::holds_alternative<std::monostate>(slide.body);
}

} // namespace

Presentation::Presentation(QWidget* parent, Library& library, Bench& bench, Replayer& replayer)
    : QWidget(parent, Qt::Window)
    , m_library(library)
    , m_bench(bench)
    , m_replayer(replayer)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setObjectName(QStringLiteral("Presentation"));
    setWindowTitle(QStringLiteral("npuscope"));
    setCursor(Qt::BlankCursor);
    connect(&library, &Library::reportChanged, this, &Presentation::followReport);
    connect(&library, &Library::changed, this, &Presentation::refresh);
    connect(&library, &Library::problemArose, this, &Presentation::showProblem);
    connect(&bench, &Bench::problemArose, this, &Presentation::showProblem);
    followReport();
}

std::string Presentation::pageLabel() const
{
    return m_page < m_story.size() ? fmt::format("{} / {}", m_page + 1, m_story.size()) : "Details";
}

void Presentation::followReport()
{
    const auto& report = m_library.report();
    const auto oldStory = std::exchange(m_story, presentedPages(report));
    const auto oldCharts = std::exchange(m_charts, chartsAfter(m_story, report.deck));
    if (m_page < oldStory.size()) {
        const auto same = std::ranges::find(m_story, oldStory[m_page].id, &DeckPage::id);
        m_page = same == m_story.end() ? std::min(m_page, m_story.size() - 1)
                                       : static_cast<std::size_t>(same - m_story.begin());
    } else if (!oldStory.empty()) {
        const auto same = std::ranges::find(m_charts, oldCharts[m_page - oldStory.size()]);
        m_page = same == m_charts.end() ? 0 : m_story.size() + static_cast<std::size_t>(same - m_charts.begin());
    }
    refresh();
}

void Presentation::refresh()
{
    m_slide =
        m_page < m_story.size() ? m_story[m_page].slide : Slide{m_library.chart(m_charts[m_page - m_story.size()])};
    setAccessibleName(toQt(m_slide.figure.title));
    update();
}

void Presentation::showProblem(const Problem& problem)
{
    m_problem = toQt(printable(problem.cause));
    update();
}

void Presentation::turn(int step)
{
    const auto count = m_story.size() + m_charts.size();
    // The story is never blank, so this ends.
    do {
        m_page = (m_page + count + step) % count;
        refresh();
    } while (isBlank(m_slide));
}

void Presentation::changeModel(int step)
{
    const auto models = m_library.models();
    if (models.empty())
        return;
    // The story is about all the models, so the first press goes on to the selected one's charts.
    if (m_page < m_story.size()) {
        m_page = m_story.size() - 1;
        turn(1);
        return;
    }
    const auto current = static_cast<std::size_t>(
        std::ranges::find(models, m_library.workspace().selectedModel, &ModelEntry::name) - models.begin());
    m_library.selectModel(models[(current + models.size() + step) % models.size()].name);
}

void Presentation::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const auto& theme = currentTheme();
    painter.fillRect(rect(), theme.panel);
    const double line = height() / 26.0;
    QRectF page({}, QSizeF(16, 9).scaled(width(), height() - line, Qt::KeepAspectRatio));
    page.moveCenter({width() / 2.0, (height() - line) / 2});
    paintSlide(painter, page, m_slide, theme);

    const QRectF strip(line, height() - 1.15 * line, width() - 2 * line, line);
    if (!m_problem.isEmpty()) {
        painter.setFont(themeFont(0.6 * line, QFont::DemiBold));
        painter.setPen(theme.warning);
        painter.drawText(strip, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(m_problem, Qt::ElideRight, qRound(strip.width())));
        return;
    }
    painter.setFont(themeFont(0.5 * line));
    painter.setPen(theme.muted);
    painter.drawText(strip.adjusted(0, 0, -3.5 * line, 0), Qt::AlignRight | Qt::AlignVCenter,
                     QStringLiteral("← → page    ↑ ↓ model    Enter run    R replay    Esc leave"));
    painter.setFont(themeFont(0.6 * line, QFont::DemiBold));
    painter.drawText(strip, Qt::AlignRight | Qt::AlignVCenter, toQt(pageLabel()));
    const auto mark = liveMarkOf(m_replayer, m_library.selectedResult());
    painter.setPen(mark.colour);
    const bool isOfModel = m_page >= m_story.size() || !mark.text.empty();
    const auto state =
        toQt(joined({mark.text, isOfModel ? printable(m_library.workspace().selectedModel) : ""}, " · "));
    painter.drawText(strip, Qt::AlignVCenter, painter.fontMetrics().elidedText(state, Qt::ElideRight, width() / 2));
}

void Presentation::keyPressEvent(QKeyEvent* event)
{
    m_problem.clear();
    update();
    switch (event->key()) {
    case Qt::Key_Right:
    case Qt::Key_PageDown:
    case Qt::Key_Space:
        return turn(1);
    case Qt::Key_Left:
    case Qt::Key_PageUp:
        return turn(-1);
    case Qt::Key_Home:
        m_page = 0;
        return refresh();
    case Qt::Key_Down:
        return changeModel(1);
    case Qt::Key_Up:
        return changeModel(-1);
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return m_bench.isBusy() ? m_bench.stop() : m_bench.measure({m_library.workspace().selectedModel});
    case Qt::Key_R:
        return m_replayer.isPlaying() ? m_replayer.stop() : m_replayer.start(m_library.selectedResult());
    case Qt::Key_Escape:
    case Qt::Key_F11:
        close();
        return;
    default:
        QWidget::keyPressEvent(event);
    }
}

void Presentation::mousePressEvent(QMouseEvent* event)
{
    turn(event->button() == Qt::RightButton ? -1 : 1);
}

} // namespace npuscope
