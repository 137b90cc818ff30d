#include "ui/charts/image_export.h"

#include "ui/charts/figure_painter.h"

#include <QBuffer>

namespace npuscope {

QImage renderSlide(const Figure& figure, const Theme& theme, std::optional<Interval> flameView)
{
    QImage image(1920, 1080, QImage::Format_RGB32);
    QPainter painter(&image);
    const ChartStyle style{.theme = theme, .em = 26, .isSlide = true};
    Canvas canvas{painter, style};
    paintFigure(canvas, image.rect(), figure, flameView);
    return image;
}

void savePng(const QImage& image, const Path& path)
{
    QBuffer buffer;
    if (!buffer.open(QIODevice::WriteOnly) || !image.save(&buffer, "PNG"))
        throw cannotWrite(path, "the image could not be encoded");
    writeFile(path, buffer.data().toStdString());
}

} // namespace npuscope
