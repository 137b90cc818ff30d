#pragma once

#include <QImage>
#include <QPaintEngine>

#include <map>
#include <vector>

namespace npuscope::test {

/// A page that notes where each piece of text lands.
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
    void drawPath(const QPainterPath&) override { }
    void drawPolygon(const QPointF*, int, PolygonDrawMode) override { }
    void drawPolygon(const QPoint*, int, PolygonDrawMode) override { }

    void drawTextItem(const QPointF& start, const QTextItem& item) override
    {
        // As tall as its ink, and a hair narrower than its advance, since one line may come in pieces.
        const auto glyphs = QFontMetricsF(item.font()).tightBoundingRect(item.text());
        const QRectF ink(start.x() + 0.3, start.y() + glyphs.top(), item.width() - 0.6, glyphs.height());
        if (!item.text().trimmed().isEmpty())
            m_texts.emplace_back(painter()->transform().mapRect(ink), item.text());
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
    QImage m_page;
    std::vector<std::pair<QRectF, QString>> m_texts;
};

} // namespace npuscope::test
