#include "ui/widgets/flame_view.h"

#include "core/text/numbers.h"
#include "ui/charts/figure_painter.h"
#include "ui/widgets/appearance.h"

#include <QApplication>
#include <QKeyEvent>

#include <cmath>

namespace npuscope {
namespace {

constexpr double zoomStep = 1.4;
/// Of the view's length.
constexpr double panStep = 0.15;
constexpr double wheelNotch = 120;

} // namespace

FlameView::FlameView(const char* name)
    : FigureView(name)
{
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
}

void FlameView::setFigure(Figure figure, bool keepsView)
{
    const auto* chart = std::get_if<std::shared_ptr<const FlameChart>>(&figure.chart);
    m_navigator.setChart(chart ? *chart : nullptr, keepsView);
    m_hovered.reset();
    m_range.reset();
    FigureView::setFigure(std::move(figure));
}

void FlameView::navigate(const std::function<void(FlameNavigator&)>& change)
{
    change(m_navigator);
    update();
    emit navigated();
}

double FlameView::positionAt(double x) const
{
    return m_navigator.view().start
        + (x - m_layout.rows.left()) / std::max(1.0, m_layout.rows.width()) * m_navigator.view().length();
}

double FlameView::xOf(double position) const
{
    return std::clamp((position - m_navigator.view().start) / m_navigator.view().length(), 0.0, 1.0)
        * m_layout.rows.width();
}

QRectF FlameView::rectOf(SpanPlace place) const
{
    return m_layout.rectOf(place.depth, xOf(m_navigator.span(place).start), xOf(m_navigator.span(place).end));
}

std::optional<SpanPlace> FlameView::placeAt(const QPointF& point) const
{
    const auto& rows = m_navigator.chart().rows;
    if (!m_layout.rows.contains(point))
        return std::nullopt;
    const auto depth = m_layout.depthAt(point.y());
    const auto index = depth < rows.size() ? spanAt(rows[depth], positionAt(point.x())) : std::nullopt;
    return index ? std::optional(SpanPlace{depth, *index}) : std::nullopt;
}

std::string FlameView::counterTooltipAt(const QPointF& position) const
{
    const auto& chart = m_navigator.chart();
    const auto index = m_layout.depthAt(position.y()) - chart.rows.size();
    if (!m_layout.rows.contains(position) || index >= chart.counters.size())
        return {};
    const auto& counter = chart.counters[index];
    const auto point = std::ranges::upper_bound(counter.points, positionAt(position.x()), {}, &Point::x);
    return point == counter.points.end() ? "" : counter.label + ": " + formatNumber(point->y) + " " + counter.unit;
}

std::string FlameView::tooltipAt(const QPointF& position) const
{
    const auto place = placeAt(position);
    if (!place)
        return counterTooltipAt(position);
    const auto& chart = m_navigator.chart();
    const auto& span = m_navigator.span(*place);
    const auto length = chart.rowLabels.empty() ? "" : "\n" + formatBrief(span.end - span.start) + " " + chart.unit;
    const auto blocks = flameBlocks(chart.rows[place->depth], m_navigator.view(), m_layout.rows.width());
    const auto block = std::ranges::find_if(
        blocks, [&](const FlameBlock& candidate) { return place->index < candidate.first + candidate.count; });
    const bool isFolded = block != blocks.end() && block->count > 1;
    return chart.items[span.item].tooltip + length
        + (isFolded ? "\nOne of " + formatCounted(block->count, "span") + " here; zoom in to tell them apart." : "");
}

void FlameView::paintEvent(QPaintEvent* event)
{
    const auto& chart = m_navigator.chart();
    if (chart.extent() <= 0) {
        FigureView::paintEvent(event);
        return;
    }
    QPainter painter(this);
    const auto style = chartStyle();
    Canvas canvas{painter, style};
    // The map's strip is always set aside, so that the rows do not jump when it appears.
    const auto room = paintCaptions(canvas, rect(), figure());
    m_layout = FlameLayout(room.adjusted(0, 0, 0, -2 * style.em), chart, style);
    m_map = {m_layout.rows.left(), m_layout.rows.bottom() + 0.5 * style.em, m_layout.rows.width(), 1.5 * style.em};
    paintFlame(canvas, m_layout, chart, m_navigator.view(), m_navigator.matches());
    if (m_navigator.isZoomed())
        paintMap(canvas);
    paintMarks(canvas);
}

void FlameView::paintMap(Canvas& canvas) const
{
    paintFlameMap(canvas, m_map, m_navigator.chart());
    const double scale = m_map.width() / m_navigator.chart().extent();
    canvas.painter.setPen(QPen(canvas.style.theme.text, 1.5));
    canvas.painter.drawRect(QRectF(m_map.left() + m_navigator.view().start * scale, m_map.top(),
                                   std::max(2.0, m_navigator.view().length() * scale), m_map.height()));
}

void FlameView::paintMarks(Canvas& canvas) const
{
    auto& painter = canvas.painter;
    const auto& theme = canvas.style.theme;
    if (m_hovered)
        painter.fillRect(rectOf(*m_hovered), QColor(255, 255, 255, 45));
    if (const auto place = m_navigator.selection(); place && m_navigator.span(*place).end > m_navigator.view().start
        && m_navigator.span(*place).start < m_navigator.view().end) {
        painter.setPen(QPen(theme.text, 2));
        painter.drawRect(rectOf(*place));
    }
    if (!m_range)
        return;
    const QRectF band(m_layout.rows.left() + xOf(m_range->start), m_layout.rows.top(),
                      xOf(m_range->end) - xOf(m_range->start), m_layout.rows.height());
    painter.fillRect(band, QColor(theme.panel.red(), theme.panel.green(), theme.panel.blue(), 110));
    painter.setPen(QPen(theme.text, 1));
    painter.drawRect(band);
    const auto label = toQt(formatBrief(m_range->length()) + " " + m_navigator.chart().unit + " · F zooms");
    const double width = canvas.width(label, canvas.font()) + canvas.style.em;
    const QRectF plate(std::clamp(band.center().x() - width / 2, 0.0, std::max(0.0, this->width() - width)),
                       band.top() - 1.7 * canvas.style.em, width, 1.6 * canvas.style.em);
    painter.fillRect(plate, theme.text);
    canvas.text(plate, label, canvas.font(), theme.panel, Qt::AlignHCenter);
}

void FlameView::zoomToSelection()
{
    if (m_range)
        m_navigator.show(*std::exchange(m_range, std::nullopt));
    else if (const auto place = m_navigator.selection())
        m_navigator.show({m_navigator.span(*place).start, m_navigator.span(*place).end});
}

void FlameView::escape()
{
    if (!m_navigator.matches().empty()) {
        emit searchDismissed();
    } else if (m_range || m_navigator.selection()) {
        m_range.reset();
        m_navigator.select(std::nullopt);
    } else {
        m_navigator.showAll();
    }
}

void FlameView::keyPressEvent(QKeyEvent* event)
{
    auto& navigator = m_navigator;
    const auto view = navigator.view();
    const double anchor =
        underMouse() && m_layout.rows.contains(m_pointer) ? positionAt(m_pointer.x()) : (view.start + view.end) / 2;
    const bool withAlt = event->modifiers().testFlag(Qt::AltModifier);
    const int direction = event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1;
    const std::vector<std::pair<std::vector<int>, std::function<void()>>> bindings{
        {{Qt::Key_W, Qt::Key_Plus, Qt::Key_Equal}, [&] { navigator.zoom(zoomStep, anchor); }},
        {{Qt::Key_S, Qt::Key_Minus}, [&] { navigator.zoom(1 / zoomStep, anchor); }},
        {{Qt::Key_A}, [&] { navigator.pan(-panStep * view.length()); }},
        {{Qt::Key_D}, [&] { navigator.pan(panStep * view.length()); }},
        {{Qt::Key_0}, [&] { navigator.showAll(); }},
        {{Qt::Key_F}, [&] { zoomToSelection(); }},
        {{Qt::Key_Escape}, [&] { escape(); }},
        {{Qt::Key_Left, Qt::Key_Comma}, [&] { withAlt ? navigator.back() : navigator.moveSelection(-1, 0); }},
        {{Qt::Key_Right, Qt::Key_Period}, [&] { withAlt ? navigator.forward() : navigator.moveSelection(1, 0); }},
        {{Qt::Key_Up}, [&] { navigator.moveSelection(0, -1); }},
        {{Qt::Key_Down}, [&] { navigator.moveSelection(0, 1); }},
        {{Qt::Key_Return, Qt::Key_Enter}, [&] { navigator.selectNextMatch(direction); }},
        {{Qt::Key_1, Qt::Key_2, Qt::Key_3}, [&] { emit orderRequested(event->key() - Qt::Key_1); }},
    };
    const auto binding = std::ranges::find_if(
        bindings, [&](const auto& entry) { return std::ranges::count(entry.first, event->key()) > 0; });
    if (binding == bindings.end() || event->modifiers().testFlag(Qt::ControlModifier))
        FigureView::keyPressEvent(event);
    else
        navigate([&](FlameNavigator&) { binding->second(); });
}

void FlameView::wheelEvent(QWheelEvent* event)
{
    const auto delta = event->angleDelta();
    navigate([&](FlameNavigator& navigator) {
        if (event->modifiers().testFlag(Qt::ControlModifier))
            navigator.zoom(std::pow(zoomStep, delta.y() / wheelNotch), positionAt(event->position().x()));
        else
            navigator.pan(-(delta.x() + delta.y()) / wheelNotch * panStep * navigator.view().length());
    });
}

void FlameView::mousePressEvent(QMouseEvent* event)
{
    m_pressed = m_pointer = event->position();
    m_hasMoved = false;
    if (event->button() == Qt::BackButton || event->button() == Qt::ForwardButton) {
        navigate([&](FlameNavigator& navigator) {
            event->button() == Qt::BackButton ? navigator.back() : navigator.forward();
        });
    } else if (event->button() != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier)) {
        m_drag = Drag::Pan;
    } else if (m_navigator.isZoomed() && m_map.contains(m_pressed)) {
        m_drag = Drag::Map;
        m_hasMoved = true;
        mouseMoveEvent(event);
    } else {
        m_drag = Drag::Range;
    }
}

void FlameView::mouseMoveEvent(QMouseEvent* event)
{
    const auto point = event->position();
    m_hasMoved |= m_drag != Drag::None && (point - m_pressed).manhattanLength() >= QApplication::startDragDistance();
    if (m_drag == Drag::None || !m_hasMoved || m_navigator.chart().extent() <= 0) {
        m_pointer = m_drag == Drag::None ? point : m_pointer;
        if (const auto place = placeAt(point); std::exchange(m_hovered, place) != place)
            update();
        return;
    }
    navigate([&](FlameNavigator& navigator) {
        const auto view = navigator.view();
        const auto within = [&](double x) { return std::clamp(positionAt(x), view.start, view.end); };
        if (m_drag == Drag::Pan)
            navigator.pan(positionAt(m_pointer.x()) - positionAt(point.x()));
        else if (m_drag == Drag::Map)
            navigator.pan((point.x() - m_map.left()) / m_map.width() * navigator.chart().extent()
                          - (view.start + view.end) / 2);
        else
            m_range = Interval{within(std::min(point.x(), m_pressed.x())), within(std::max(point.x(), m_pressed.x()))};
    });
    m_pointer = point;
}

void FlameView::mouseReleaseEvent(QMouseEvent* event)
{
    if (std::exchange(m_drag, Drag::None) == Drag::None || m_hasMoved)
        return;
    if (event->button() == Qt::RightButton) {
        showExportMenu(event->globalPosition().toPoint());
        return;
    }
    m_range.reset();
    navigate([&](FlameNavigator& navigator) { navigator.select(placeAt(event->position())); });
}

void FlameView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton) {
        mousePressEvent(event);
        return;
    }
    m_range.reset();
    navigate([&](FlameNavigator& navigator) {
        navigator.select(placeAt(event->position()));
        navigator.selection() ? zoomToSelection() : navigator.showAll();
    });
}

/// The right button pans, so its menu waits for a release without movement.
void FlameView::contextMenuEvent(QContextMenuEvent* event)
{
    if (event->reason() != QContextMenuEvent::Mouse)
        FigureView::contextMenuEvent(event);
}

void FlameView::leaveEvent(QEvent*)
{
    m_hovered.reset();
    update();
}

} // namespace npuscope
