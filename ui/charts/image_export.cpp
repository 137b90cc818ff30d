#include "ui/charts/image_export.h"

#include "core/text/strings.h"
#include "ui/charts/figure_painter.h"
#include "ui/charts/slide_painter.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <functional>

namespace npuscope {
namespace {

constexpr QRectF slidePage({}, slideSize);

QSize pixelsOf(const ChartExport& options)
{
    const int width = std::clamp(options.width, narrowestExport, widestExport);
    return {width, qRound(width * slideSize.height() / slideSize.width())};
}

void paintExport(QPainter& painter, const Figure& figure, const ChartExport& options)
{
    const auto style = slideStyle(options.theme, options.isTransparent);
    Canvas canvas{painter, style};
    paintFigure(canvas, slidePage, figure, options.flameView);
}

Failure cannotEncode(const std::string& format)
{
    return {"cannot-encode", "The chart could not be encoded as " + format + ".", "Try another format."};
}

std::string pngOf(const QImage& image)
{
    QBuffer buffer;
    if (!buffer.open(QIODevice::WriteOnly) || !image.save(&buffer, "PNG"))
        throw cannotEncode("PNG");
    return buffer.data().toStdString();
}

std::string svgOf(const Figure& figure, const ChartExport& options)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(96);
    generator.setSize(pixelsOf(options));
    generator.setViewBox(slidePage);
    // Qt 6.4 does not escape an SVG's title and description, so they cannot hold the chart's own title.
    generator.setTitle(QStringLiteral("Chart"));
    generator.setDescription(QStringLiteral("Drawn by npuscope"));
    QPainter painter;
    if (!painter.begin(&generator))
        throw cannotEncode("SVG");
    paintExport(painter, figure, options);
    painter.end();

    // Qt names one family only, and writes a group for every change of pen, which an editor would list.
    auto text = QString::fromUtf8(buffer.data());
    text.remove(QRegularExpression(QStringLiteral("<g [^>]*>\\s*</g>\\s*")));
    text.replace(QRegularExpression(QStringLiteral("font-family=\"[^\"]*\"")),
                 QStringLiteral("font-family=\"Arial, Liberation Sans, Helvetica, sans-serif\""));
    return text.toStdString();
}

std::string pdfOf(std::size_t pages, const std::string& title,
                  const std::function<void(QPainter&, std::size_t page)>& paintPage)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(toQt(title));
    writer.setCreator(QStringLiteral("npuscope"));
    // A slide is 960 x 540 points, so two of the layout's pixels make a point.
    writer.setResolution(144);
    writer.setPageSize(QPageSize(slideSize / 2, QPageSize::Point, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    QPainter painter;
    if (!painter.begin(&writer))
        throw cannotEncode("PDF");
    for (std::size_t page = 0; page < pages; ++page) {
        if (page > 0)
            writer.newPage();
        paintPage(painter, page);
    }
    painter.end();
    return buffer.data().toStdString();
}

} // namespace

QImage renderChart(const Figure& figure, const ChartExport& options)
{
    QImage image(pixelsOf(options), options.isTransparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
    image.fill(options.isTransparent ? Qt::transparent : options.theme.panel);
    QPainter painter(&image);
    const double scale = image.width() / slideSize.width();
    painter.scale(scale, scale);
    paintExport(painter, figure, options);
    return image;
}

QImage renderSlide(const Figure& figure, const Theme& theme, std::optional<Interval> flameView)
{
    return renderChart(figure, {.theme = theme, .flameView = flameView});
}

void savePng(const QImage& image, const Path& path)
{
    writeFile(path, pngOf(image));
}

void checkChartPath(const Path& path)
{
    const auto extension = lowered(path.extension().string());
    if (extension != ".png" && extension != ".svg" && extension != ".pdf")
        throw BadInput("unknown-format", "A chart cannot be written as \"" + path.filename().string() + "\".",
                       "End the name in .png, .svg or .pdf.");
}

void exportChart(const Figure& figure, const ChartExport& options, const Path& path)
{
    checkChartPath(path);
    if (const auto* empty = std::get_if<NoChart>(&figure.chart))
        throw BadInput("nothing-to-draw", "There is nothing to draw.", empty->advice);
    const auto extension = lowered(path.extension().string());
    if (extension == ".png")
        savePng(renderChart(figure, options), path);
    else if (extension == ".svg")
        writeFile(path, svgOf(figure, options));
    else
        writeFile(path, pdfOf(1, figure.title, [&](QPainter& painter, std::size_t) {
                      paintExport(painter, figure, options);
                  }));
}

std::string writePdf(const std::vector<Slide>& slides, const Theme& theme)
{
    return pdfOf(slides.size(), slides.empty() ? "" : slides.front().figure.title,
                 [&](QPainter& painter, std::size_t page) { paintSlide(painter, slidePage, slides[page], theme); });
}

std::string pictureOfChart(const Figure& figure, const Theme& theme)
{
    QImage image(1920, 800, QImage::Format_RGB32);
    image.fill(theme.panel);
    QPainter painter(&image);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    const auto style = slideStyle(theme);
    Canvas canvas{painter, style};
    const double margin = 0.5 * style.em;
    paintChart(canvas, QRectF(image.rect()).adjusted(margin, margin, -margin, -margin), figure);
    painter.end();
    return pngOf(image);
}

} // namespace npuscope
