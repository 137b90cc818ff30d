#pragma once

#include <QImage>
#include <QPaintEngine>
#include <QPainterPath>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

namespace npuscope::test {

/// A page that notes where each piece of text and each line lands.
class TextRecorder : public QPaintDevice, public QPaintEngine {
public:
    explicit TextRecorder(QSize size)
        : QPaintEngine(AllFeatures)
        , m_page(size, QImage::Format_Mono)
    {
    }

    /// Empty if all text is on the page, and none touches other text.
    QString fault() const
    {
        for (auto one = m_texts.begin(); one != m_texts.end(); ++one) {
            if (!QRectF(m_page.rect()).contains(one->first))
                return one->second + " leaves the page";
            for (auto other = m_texts.begin(); other != one; ++other) {
                if (one->first.intersects(other->first))
                    return one->second + " overlaps " + other->second;
            }
        }
        return m_texts.empty() ? "there is no text" : "";
    }

    /// The first text that a line runs through, with nothing opaque between the two; or nothing.
    const QString& crossedText() const { return m_crossed; }
    /// In the page's pixels.
    int smallestFont() const { return m_smallestFont; }

    QStringList texts() const
    {
        QStringList all;
        for (const auto& text : m_texts)
            all.append(text.second);
        return all;
    }

    QString allText() const
    {
        QString all;
        for (const auto& text : m_texts)
            all += text.second;
        return all;
    }

    QPaintEngine* paintEngine() const override { return const_cast<TextRecorder*>(this); }
    bool begin(QPaintDevice*) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState&) override { }
    void drawPixmap(const QRectF&, const QPixmap&, const QRectF&) override { }

    void drawPath(const QPainterPath& path) override
    {
        if (painter()->brush().style() != Qt::NoBrush)
            return;
        for (const auto& corners : path.toSubpathPolygons())
            drawPolygon(corners.data(), static_cast<int>(corners.size()), PolylineMode);
    }

    void drawRects(const QRectF* rects, int count) override
    {
        for (int index = 0; index < count && painter()->brush().isOpaque(); ++index)
            m_fills.emplace_back(painter()->transform().mapRect(rects[index]), m_lines.size());
    }

    void drawPolygon(const QPointF* corners, int count, PolygonDrawMode mode) override
    {
        for (int index = 1; index < count && mode == PolylineMode; ++index) {
            const auto& line =
                m_lines.emplace_back(painter()->transform().map(QLineF(corners[index - 1], corners[index])));
            for (const auto& [ink, text] : m_texts) {
                if (m_crossed.isEmpty() && crosses(line, ink))
                    m_crossed = text;
            }
        }
    }

    void drawPolygon(const QPoint*, int, PolygonDrawMode) override { }

    void drawTextItem(const QPointF& start, const QTextItem& item) override
    {
        // As tall as its ink, and a hair narrower than its advance, since one line may come in pieces.
        const auto glyphs = QFontMetricsF(item.font()).tightBoundingRect(item.text());
        const QRectF ink(start.x() + 0.3, start.y() + glyphs.top(), item.width() - 0.6, glyphs.height());
        if (item.text().trimmed().isEmpty())
            return;
        const auto place = painter()->transform().mapRect(ink);
        m_texts.emplace_back(place, item.text());
        const double scale = std::sqrt(std::abs(painter()->transform().determinant()));
        m_smallestFont = std::min(m_smallestFont, qRound(scale * item.font().pixelSize()));
        std::size_t firstOnShow = 0;
        for (const auto& [fill, linesBefore] : m_fills)
            firstOnShow = fill.adjusted(-1, -1, 1, 1).contains(place) ? linesBefore : firstOnShow;
        for (auto index = firstOnShow; index < m_lines.size() && m_crossed.isEmpty(); ++index) {
            if (crosses(m_lines[index], place))
                m_crossed = item.text();
        }
    }

protected:
    int metric(PaintDeviceMetric metric) const override
    {
        const std::map<PaintDeviceMetric, int> known{{PdmWidth, m_page.width()},
                                                     {PdmHeight, m_page.height()},
                                                     {PdmDevicePixelRatio, 1},
                                                     {PdmDevicePixelRatioScaled, qRound(devicePixelRatioFScale())}};
        return known.contains(metric) ? known.at(metric) : m_page.logicalDpiX();
    }

private:
    static bool crosses(const QLineF& line, const QRectF& rect)
    {
        return line.intersects({rect.topLeft(), rect.bottomRight()}) == QLineF::BoundedIntersection
            || line.intersects({rect.topRight(), rect.bottomLeft()}) == QLineF::BoundedIntersection;
    }

    QImage m_page;
    std::vector<std::pair<QRectF, QString>> m_texts;
    std::vector<QLineF> m_lines;
    /// Each with the number of lines that were drawn before it.
    std::vector<std::pair<QRectF, std::size_t>> m_fills;
    QString m_crossed;
    int m_smallestFont = 1000;
};

} // namespace npuscope::test
