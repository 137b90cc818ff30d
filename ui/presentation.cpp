#include "ui/presentation.h"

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
    ViewKind view;
    /// Unset for the summary.
    std::optional<ChartKind> chart;
};

/// The summary, and then the presented charts in the order of their views.
const std::vector<PresentedPage>& presentedPages()
{
    static const auto pages = [] {
        std::vector<PresentedPage> list;
        for (const auto& chart : chartDefinitions()) {
            if (chart.isPresented)
                list.push_back({chart.view, chart.kind});
        }
        std::ranges::stable_sort(list, {}, &PresentedPage::view);
        list.insert(list.begin(), PresentedPage{ViewKind::Findings, std::nullopt});
        return list;
    }();
    return pages;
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
    const auto& pages = presentedPages();
    if (const auto page = std::ranges::find(pages, library.workspace().currentView, &PresentedPage::view);
        page != pages.end())
        m_page = static_cast<std::size_t>(page - pages.begin());
    connect(&library, &Library::reportChanged, this, [this] {
        if (!presentedPages()[m_page].chart)
            refresh();
    });
    connect(&library, &Library::changed, this, &Presentation::refresh);
    connect(&library, &Library::problemArose, this, &Presentation::showProblem);
    connect(&bench, &Bench::problemArose, this, &Presentation::showProblem);
    refresh();
    if (isBlank(m_slide))
        turn(1);
}

void Presentation::refresh()
{
    const auto chart = presentedPages()[m_page].chart;
    m_slide = chart ? Slide{m_library.chart(*chart)} : summarySlide(m_library.report());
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
    const auto mark = liveMarkOf(m_replayer, m_library.selectedResult());
    painter.setPen(mark.colour);
    const auto state = toQt(joined({mark.text, printable(m_library.workspace().selectedModel)}, " · "));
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
