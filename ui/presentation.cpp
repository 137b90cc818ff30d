#include "ui/presentation.h"

#include "core/figures/application_figures.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/efficiency_figures.h"
#include "core/figures/frame_figure.h"
#include "core/figures/latency_figures.h"
#include "core/figures/layers_figure.h"
#include "core/figures/memory_figures.h"
#include "core/figures/pipeline_figures.h"
#include "core/figures/system_figures.h"
#include "core/text/strings.h"
#include "core/writers/deck.h"
#include "ui/charts/slide_painter.h"
#include "ui/widgets/appearance.h"

#include <QKeyEvent>
#include <QPainter>

namespace npuscope {
namespace {

struct PresentedPage {
    /// The window's view that it belongs to.
    const char* view;
    Slide (*slideOf)(const Library&);
};

const std::vector<PresentedPage>& presentedPages()
{
    using Shown = const Library&;
    static const std::vector<PresentedPage> pages{
        {"findings", [](Shown library) { return summarySlide(library.report()); }},
        {"overview", [](Shown library) { return Slide{modelsFigure(library.shownResults())}; }},
        {"overview", [](Shown library) { return Slide{samplesFigure(library.selectedResult())}; }},
        {"layers", [](Shown library) { return Slide{layersFigure(library.selectedResult())}; }},
        {"memory", [](Shown library) { return Slide{axiRatioFigure(library.shownResults())}; }},
        {"memory", [](Shown library) { return Slide{systemDdrFigure(library.shownResults())}; }},
        {"frame", [](Shown library) { return Slide{frameFigure(library.frame())}; }},
        {"frame", [](Shown library) { return Slide{frameStripFigure(library.frame(), {})}; }},
        {"pipeline", [](Shown library) { return Slide{threadsFigure(library.latestOf(RunSource::Pipeline))}; }},
        {"system",
         [](Shown library) { return Slide{systemFigure(library.selectedResult(), SystemSeries::Kind::Load)}; }},
        {"compare",
         [](Shown library) {
             return Slide{comparisonFigure(
                 comparisonsWith(library.resultWithId(library.workspace().baselineRun), library.results()))};
         }},
        {"efficiency",
         [](Shown library) { return Slide{rooflineFigure(library.shownResults(), library.selectedResult())}; }}};
    return pages;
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
    const auto& pages = presentedPages();
    m_page = static_cast<std::size_t>(
                 std::ranges::find(
                     pages, library.workspace().currentView.empty() ? "overview" : library.workspace().currentView,
                     &PresentedPage::view)
                 - pages.begin())
        % pages.size();
    connect(&library, &Library::changed, this, &Presentation::refresh);
    connect(&library, &Library::problemArose, this, &Presentation::showProblem);
    connect(&bench, &Bench::problemArose, this, &Presentation::showProblem);
    refresh();
    if (isBlank(m_slide))
        turn(1);
}

void Presentation::refresh()
{
    m_slide = presentedPages()[m_page].slideOf(m_library);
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
    // The summary is never blank, so this ends.
    do {
        m_page = (m_page + presentedPages().size() + step) % presentedPages().size();
        refresh();
    } while (isBlank(m_slide));
}

void Presentation::changeModel(int step)
{
    const auto models = m_library.models();
    if (models.empty())
        return;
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

    const auto selected = m_library.selectedResult();
    const bool isLive = selected && selected->status == RunStatus::Running;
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
    painter.drawText(strip, Qt::AlignRight | Qt::AlignVCenter,
                     QStringLiteral("← → view    ↑ ↓ model    Enter run    R replay    Esc leave"));
    painter.setFont(themeFont(0.6 * line, QFont::DemiBold));
    painter.setPen(m_replayer.isPlaying() ? theme.warning : isLive ? theme.good : theme.muted);
    const auto state = toQt(joined({m_replayer.isPlaying() ? "REPLAY"
                                        : isLive           ? "LIVE"
                                                           : "",
                                    printable(m_library.workspace().selectedModel)},
                                   " · "));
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
