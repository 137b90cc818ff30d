#include "ui/widgets/figure_view.h"

#include "core/text/window_wording.h"
#include "ui/charts/figure_painter.h"
#include "ui/charts/image_export.h"
#include "ui/widgets/appearance.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHelpEvent>
#include <QMenu>
#include <QToolTip>

namespace npuscope {

FigureView::FigureView(const char* name)
{
    setObjectName(toQt(name));
    setAccessibleName(toQt(name));
    setMinimumSize(220, 170);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void FigureView::setFigure(Figure figure)
{
    m_figure = std::move(figure);
    m_figure.warning = wordedForWindow(m_figure.warning);
    if (auto* missing = std::get_if<NoChart>(&m_figure.chart))
        missing->advice = wordedForWindow(missing->advice);
    setAccessibleDescription(toQt(m_figure.title));
    update();
}

void FigureView::omitFooter(bool omits)
{
    m_omitsFooter = omits;
    update();
}

ChartStyle FigureView::chartStyle()
{
    return {.theme = currentTheme()};
}

void FigureView::copyImage()
{
    QGuiApplication::clipboard()->setImage(renderSlide(m_figure, Theme::light(), flameView()));
    emit exported(QStringLiteral("Chart copied to the clipboard"));
}

void FigureView::showExportMenu(const QPoint& globalPosition)
{
    if (m_figure.isEmpty())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(QStringLiteral("Copy Chart"), this, &FigureView::copyImage);
    menu->addAction(QStringLiteral("Export Chart…"), this, &FigureView::exportRequested);
    menu->popup(globalPosition);
}

const HitArea* FigureView::hitAt(const QPointF& position) const
{
    const auto topmost =
        std::find_if(m_hits.rbegin(), m_hits.rend(), [&](const HitArea& area) { return area.rect.contains(position); });
    return topmost == m_hits.rend() ? nullptr : &*topmost;
}

std::string FigureView::tooltipAt(const QPointF& position) const
{
    const auto* hit = hitAt(position);
    return hit ? hit->tooltip : "";
}

bool FigureView::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTooltip(tooltipAt(help->pos())), this);
    return true;
}

void FigureView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const auto style = chartStyle();
    Canvas canvas{painter, style};
    if (m_omitsFooter) {
        auto shortened = m_figure;
        shortened.footer.clear();
        paintFigure(canvas, rect(), shortened);
    } else {
        paintFigure(canvas, rect(), m_figure);
    }
    m_hits = std::move(canvas.hits);
}

void FigureView::mousePressEvent(QMouseEvent* event)
{
    if (const auto* hit = hitAt(event->position()); hit && !hit->key.empty() && event->button() == Qt::LeftButton)
        emit keyPicked(hit->key);
}

void FigureView::contextMenuEvent(QContextMenuEvent* event)
{
    showExportMenu(event->globalPos());
}

} // namespace npuscope
