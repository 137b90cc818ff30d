#include "ui/charts/qt_charts_adapter.h"
#include "core/figures/ticks.h"

#include <QAreaSeries>
#include <QBarSet>
#include <QChart>
#include <QCoreApplication>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QHorizontalBarSeries>
#include <QHorizontalStackedBarSeries>
#include <QLineSeries>
#include <QLogValueAxis>
#include <QValueAxis>

#include <cmath>
#include <map>

namespace npuscope {
namespace {

QAbstractAxis* linearAxis(double step)
{
    auto* values = new QValueAxis;
    values->setTickType(QValueAxis::TicksDynamic);
    values->setTickAnchor(0);
    values->setTickInterval(step);
    values->setLabelFormat(QStringLiteral("%.") + QString::number(decimalsFor(step)) + u'f');
    return values;
}

QAbstractAxis* logarithmicAxis()
{
    auto* values = new QLogValueAxis;
    values->setLabelFormat(QStringLiteral("%g"));
    return values;
}

/// A chart that lives for one painting.
class Scene {
public:
    Scene(Canvas& canvas, const QRectF& rect)
        : m_canvas(canvas)
        , m_rect(rect)
        , m_chart(new QChart)
    {
        m_scene.setItemIndexMethod(QGraphicsScene::NoIndex);
        m_scene.addItem(m_chart);
        m_chart->legend()->hide();
        m_chart->setBackgroundVisible(false);
        m_chart->setMargins({});
        m_chart->layout()->setContentsMargins(0, 0, 0, 0);
        m_chart->setMinimumSize(1, 1);
    }

    /// Adding a series resets its pens and brushes, so it is styled afterwards.
    template <typename Series>
    Series* add(Series* series)
    {
        m_chart->addSeries(series);
        return series;
    }

    void addAxis(const Axis& axis, Qt::Alignment edge, bool hasGrid)
    {
        const auto& theme = m_canvas.style.theme;
        const bool isHorizontal = edge == Qt::AlignBottom;
        const double ticks =
            isHorizontal ? m_rect.width() / (6 * m_canvas.style.em) : m_rect.height() / (3.5 * m_canvas.style.em);
        const double step = std::max(tickStep(axis.maximum - axis.minimum, ticks), axis.isWhole ? 1.0 : 0.0);
        (isHorizontal ? m_xStep : m_yStep) = step;
        auto* values = attach(axis.isLogarithmic ? logarithmicAxis() : linearAxis(step), axis, edge);
        values->setLabelsFont(m_canvas.font(0.92));
        values->setLabelsColor(theme.muted);
        values->setTruncateLabels(false);
        // Qt Charts gives the bottom axis two fifths of the height at most, and draws a title without room as "...".
        if (!isHorizontal || m_rect.height() >= 8 * m_canvas.style.em)
            values->setTitleText(toQt(axis.title).toHtmlEscaped());
        values->setTitleFont(m_canvas.font(0.92));
        values->setTitleBrush(theme.muted);
        values->setLinePen(gridPen(m_canvas));
        values->setGridLinePen(gridPen(m_canvas));
        values->setGridLineVisible(hasGrid);
        values->setLineVisible(isHorizontal);
    }

    void addHiddenAxis(const Axis& axis, Qt::Alignment edge) { attach(new QValueAxis, axis, edge)->hide(); }

    Plot paint(const Axis& x, const Axis& y)
    {
        const QRectF own({}, m_rect.size());
        m_chart->setGeometry(own);
        // The first layout finds the labels' sizes and asks for a second.
        for (int round = 0; round < 2; ++round) {
            m_chart->layout()->invalidate();
            m_chart->layout()->activate();
        }
        m_scene.render(&m_canvas.painter, m_rect, own, Qt::IgnoreAspectRatio);
        return {m_chart->plotArea().translated(m_rect.topLeft()), x, y, m_xStep, m_yStep};
    }

private:
    QAbstractAxis* attach(QAbstractAxis* values, const Axis& axis, Qt::Alignment edge)
    {
        m_chart->addAxis(values, edge);
        for (auto* series : m_chart->series())
            series->attachAxis(values);
        values->setRange(axis.minimum, axis.maximum);
        return values;
    }

    Canvas& m_canvas;
    QRectF m_rect;
    QGraphicsScene m_scene;
    QChart* m_chart;
    double m_xStep = 1;
    double m_yStep = 1;
};

void addBarSet(QAbstractBarSeries& series, const QList<double>& values, const QColor& fill, const QPen& outline)
{
    auto* set = new QBarSet({});
    set->append(values);
    series.append(set);
    set->setBrush(fill);
    set->setPen(outline);
}

} // namespace

QPen gridPen(const Canvas& canvas)
{
    return {canvas.gridColour(), canvas.style.isSlide ? 1.5 : 1, Qt::SolidLine, Qt::FlatCap};
}

double Axis::fractionOf(double value) const
{
    return isLogarithmic ? std::log(value / minimum) / std::log(maximum / minimum)
                         : (value - minimum) / (maximum - minimum);
}

Plot drawBars(Canvas& canvas, const QRectF& rect, const BarChart& chart, const Axis& x, double thickness)
{
    // A bar set has one colour and one value for each row, counted from the bottom; zero leaves a row out.
    const auto count = static_cast<qsizetype>(chart.rows.size());
    QList<double> offsets(count);
    std::map<std::pair<std::size_t, Meaning>, QList<double>> sets;
    for (qsizetype index = 0; index < count; ++index) {
        const auto& row = chart.rows[count - 1 - index];
        offsets[index] = row.offset;
        for (std::size_t position = 0; position < row.segments.size(); ++position)
            sets.try_emplace({position, row.segments[position].meaning}, count).first->second[index] =
                row.segments[position].value;
    }

    Scene scene(canvas, rect);
    auto* series =
        scene.add<QAbstractBarSeries>(chart.sideBySide ? static_cast<QAbstractBarSeries*>(new QHorizontalBarSeries)
                                                       : new QHorizontalStackedBarSeries);
    series->setBarWidth(thickness);
    if (!chart.sideBySide)
        addBarSet(*series, offsets, Qt::transparent, QPen(Qt::transparent));
    for (const auto& [key, values] : sets)
        addBarSet(*series, values, canvas.style.theme.colourOf(key.second), QPen(Qt::transparent));
    const Axis rows{-0.5, static_cast<double>(count) - 0.5};
    scene.addAxis(x, Qt::AlignBottom, false);
    scene.addHiddenAxis(rows, Qt::AlignLeft);
    return scene.paint(x, rows);
}

Plot drawAxes(Canvas& canvas, const QRectF& rect, const Axis& x, const Axis& y)
{
    Scene scene(canvas, rect);
    scene.add(new QLineSeries);
    scene.addAxis(x, Qt::AlignBottom, false);
    scene.addAxis(y, Qt::AlignLeft, false);
    return scene.paint(x, y);
}

Plot drawLines(Canvas& canvas, const QRectF& rect, const std::vector<Series>& lines, const Axis& x, const Axis& y,
               bool marksPoints)
{
    Scene scene(canvas, rect);
    for (const auto& line : lines) {
        QList<QPointF> points;
        for (const auto& point : line.points)
            points.append({point.x, point.y});
        auto* series = scene.add(new QLineSeries);
        // One replace(), because appending takes quadratic time; a pen wider than a pixel is slow for many points.
        series->replace(points);
        series->setPen(QPen(canvas.style.theme.colourOf(line.meaning),
                            (canvas.style.isSlide ? 2.2 : 1) * (points.size() > 300 ? 1 : 1.6)));
        series->setMarkerSize(0.2 * canvas.style.em);
        series->setPointsVisible(marksPoints || points.size() == 1);
    }
    scene.addAxis(x, Qt::AlignBottom, false);
    scene.addAxis(y, Qt::AlignLeft, true);
    return scene.paint(x, y);
}

Plot drawColumns(Canvas& canvas, const QRectF& rect, const Histogram& chart, const Axis& x, const Axis& y)
{
    // Bar series have no numeric axis, so the columns are the outline of an area.
    constexpr double gap = 0.06;
    QList<QPointF> outline;
    for (std::size_t bin = 0; bin < chart.bins.size(); ++bin) {
        const double left = chart.start + (static_cast<double>(bin) + gap) * chart.binWidth;
        const double right = left + (1 - 2 * gap) * chart.binWidth;
        outline.append({{left, 0}, {left, chart.bins[bin]}, {right, chart.bins[bin]}, {right, 0}});
    }
    QLineSeries top;
    top.replace(outline);
    Scene scene(canvas, rect);
    auto* series = scene.add(new QAreaSeries(&top));
    series->setBrush(canvas.style.theme.colourOf(chart.meaning));
    series->setPen(QPen(Qt::transparent));
    scene.addAxis(x, Qt::AlignBottom, false);
    scene.addAxis(y, Qt::AlignLeft, true);
    return scene.paint(x, y);
}

} // namespace npuscope
