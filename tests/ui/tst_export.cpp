#include "core/figures/bar_limits.h"
#include "core/figures/comparison_figures.h"
#include "core/session/make_report.h"
#include "core/writers/chart_kinds.h"
#include "tests/support/window_driver.h"
#include "tests/ui/many_models.h"
#include "tests/ui/sample_slides.h"
#include "tests/ui/text_recorder.h"
#include "ui/charts/figure_painter.h"
#include "ui/charts/image_export.h"
#include "ui/charts/shortening.h"
#include "ui/charts/slide_painter.h"
#include "ui/dialogs/export_chart_dialog.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QRegularExpression>
#include <QXmlStreamReader>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// The share of pixels that differ clearly, once both images are blurred by scaling down.
double differenceBetween(const QImage& one, const QImage& other)
{
    const auto blurred = [](const QImage& image) {
        return image.scaled(320, 180, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    const auto first = blurred(one);
    const auto second = blurred(other);
    double differing = 0;
    for (int y = 0; y < first.height(); ++y) {
        for (int x = 0; x < first.width(); ++x)
            differing += std::abs(qGray(first.pixel(x, y)) - qGray(second.pixel(x, y))) > 48 ? 1 : 0;
    }
    return differing / (first.width() * first.height());
}

QImage imageAt(const Path& path)
{
    return QImage(toQt(path.string()));
}

/// That of a slide at a slide's size, and otherwise that of the window.
ChartStyle styleAt(QSize size)
{
    return size == slideSize.toSize() ? slideStyle(Theme::light()) : ChartStyle{Theme::light()};
}

void saveScreenshot(const Figure& figure, QSize size, const std::string& name)
{
    const auto folder = qEnvironmentVariable("NPUSCOPE_SCREENSHOTS");
    if (folder.isEmpty() || figure.isEmpty())
        return;
    QImage image(size, QImage::Format_RGB32);
    QPainter painter(&image);
    const auto style = styleAt(size);
    Canvas canvas{painter, style};
    paintFigure(canvas, image.rect(), figure);
    savePng(image, fmt::format("{}/{}-{}.png", folder.toStdString(), name, size.width()));
}

/// Empty if the figure keeps all rules for labels at that size.
QString faultOf(const Figure& figure, QSize size)
{
    const auto style = styleAt(size);
    TextRecorder page(size);
    QPainter painter(&page);
    Canvas canvas{painter, style};
    paintFigure(canvas, {{}, size}, figure);
    if (!page.crossedText().isEmpty())
        return "a line runs through " + page.crossedText();
    if (page.smallestFont() < (style.isSlide ? 20 : 10))
        return QString("some text has %1 pixels").arg(page.smallestFont());
    const auto* bars = std::get_if<BarChart>(&figure.chart);
    if (bars && !bars->sideBySide && bars->rows.size() <= mostBars && style.isSlide
        && page.allText().contains("No room"))
        return "a slide has no room for all rows";
    // A number with a fraction or a unit is a figure, and no part of a name.
    const auto cut = page.texts().filter(QRegularExpression(R"((^| )(\d+[.,]\d*|[\d.,]+ [a-zA-Z]+( [a-z]+)?)…)"));
    return cut.isEmpty() ? page.fault() : "shortened: " + cut[0];
}

} // namespace

class TestExport : public QObject {
    Q_OBJECT

private slots:
    void noLabelOverlapsOrLeavesThePage()
    {
        const auto folder = qEnvironmentVariable("NPUSCOPE_SCREENSHOTS");
        for (const auto& [count, length] : {std::pair(1, 0), {1, 200}, {4, 0}, {8, 200}, {30, 0}, {30, 200}}) {
            const auto slides = Samples(count, length).slides();
            std::vector<Slide> pages;
            for (const auto& [kind, slide] : slides) {
                for (const QSize size : {QSize(1920, 1080), QSize(1280, 720), QSize(1280, 1024)}) {
                    TextRecorder page(size);
                    QPainter painter(&page);
                    paintSlide(painter, {{}, size}, slide, Theme::light());
                    QVERIFY2(page.fault().isEmpty(),
                             qPrintable(QString("%1 of %2: %3").arg(toQt(kind)).arg(count).arg(page.fault())));
                    CHECK_CONTAINS(page.allText().toStdString(), "of the time");
                }
                pages.push_back(slide);
            }
            if (!folder.isEmpty())
                writeFile(QString("%1/slides-%2-%3.pdf").arg(folder).arg(count).arg(length).toStdString(),
                          writePdf(pages, Theme::light()));
        }
    }

    void noLineCrossesALabelAndNoTextIsTiny()
    {
        for (const auto& [count, length] : {std::pair(1, 0), {8, 200}, {20, 60}, {100, 60}}) {
            for (const auto& [kind, slide] : Samples(count, length).slides()) {
                for (const QSize size : {slideSize.toSize(), QSize(900, 600), QSize(480, 320)}) {
                    const auto fault = faultOf(slide.figure, size);
                    QVERIFY2(
                        fault.isEmpty(),
                        qPrintable(
                            QString("%1 of %2 at %3: %4").arg(toQt(kind)).arg(count).arg(size.width()).arg(fault)));
                }
            }
        }
    }

    void everyKindOfChartHoldsAHundredModels()
    {
        for (const std::size_t count : {1, 20, 100}) {
            const auto results = manyModels(count);
            const ChartInput input{.results = results,
                                   .selected = results.back(),
                                   .baseline = results.front(),
                                   .frame = frameOf({.results = results})};
            for (const auto& kind : chartDefinitions()) {
                const auto figure = kind.draw(input);
                const auto name = fmt::format("{}-of-{}", kind.name, count);
                if (const auto* bars = std::get_if<BarChart>(&figure.chart))
                    QVERIFY2(bars->rows.size() <= mostBars, name.c_str());
                for (const QSize size : {slideSize.toSize(), QSize(900, 600), QSize(480, 320)}) {
                    saveScreenshot(figure, size, name);
                    const auto fault = faultOf(figure, size);
                    QVERIFY2(fault.isEmpty(),
                             qPrintable(QString("%1 at %2: %3").arg(toQt(name)).arg(size.width()).arg(fault)));
                }
            }
        }
    }

    void theBarsThatAreLeftOutAreGivenInWords()
    {
        const auto results = manyModels(100);
        const ChartInput input{.results = results, .baseline = results.front()};
        const auto models = drawChart(ChartKind::Models, input);
        CHECK_TEXT(models.subtitle, "Predicted time per inference. The 15 slowest; not drawn: 85 at 1.00 to 85.0 ms.");
        for (const auto& row : std::get<BarChart>(models.chart).rows)
            QVERIFY(barLength(row) > 85);
        CHECK_CONTAINS(drawChart(ChartKind::Traffic, input).subtitle,
                       "The 8 highest on AXI1 (DDR); not drawn: 92 at 400 kB to 36.8 MB.");
        CHECK_CONTAINS(drawChart(ChartKind::AxiRatio, input).subtitle, "The 15 lowest; not drawn: 85 at ");
        CHECK_CONTAINS(drawChart(ChartKind::Compare, input).subtitle, "The latest 12 of 99 runs.");
        std::vector<Comparison> pairs;
        for (std::size_t index = 0; index < results.size(); index += 2)
            pairs.push_back(compare(results[index], results[index + 1]));
        const auto compared = comparisonFigure(pairs);
        CHECK_CONTAINS(compared.subtitle, "The 7 largest changes of 50.");
        CHECK_CONTAINS(std::get<BarChart>(compared.chart).rows.at(0).endLabel, "baseline");
        CHECK_TEXT(drawChart(ChartKind::Models, {.results = manyModels(mostBars)}).subtitle,
                   "Predicted time per inference");

        const auto inSmallWindow = [](const Figure& figure) {
            TextRecorder page({480, 320});
            QPainter painter(&page);
            const ChartStyle style{Theme::light()};
            Canvas canvas{painter, style};
            paintFigure(canvas, {0, 0, 480, 320}, figure);
            return page.texts();
        };
        QVERIFY(inSmallWindow(drawChart(ChartKind::AxiRatio, input)).contains("0.05"));
        const auto texts = inSmallWindow(models);
        const auto drawn = texts.filter(QRegularExpression(R"(^(100|[89]\d\.0) ms$)"));
        QVERIFY(drawn.contains("100 ms"));
        QVERIFY2(texts.contains(QString("No room for %1 more rows").arg(15 - drawn.size())),
                 qPrintable(texts.join('|')));
    }

    void theRestDoesNotFlattenTheOtherBars()
    {
        std::vector<BarRow> rows{{.segments = {{2}}}};
        addRestRow(rows, {.segments = {{2.5}}, .endLabel = "2.5 ms"});
        QCOMPARE(barLength(rows.back()), 2.5);
        addRestRow(rows, {.segments = {{40}}, .endLabel = "40 ms"});
        QVERIFY(rows.back().segments.empty());
        CHECK_TEXT(rows.back().endLabel, "40 ms together, not drawn");

        auto result = *estimatedSample();
        for (auto& layer : result.layers) {
            for (const auto name : {metric::time, metric::opCycles, metric::share})
                layer.metrics.set(name, Value::measured(1));
        }
        const auto layers = drawChart(ChartKind::TopLayers, {.selected = std::make_shared<const Result>(result)});
        const auto& rest = std::get<BarChart>(layers.chart).rows.back();
        CHECK_TEXT(rest.label, "All the rest");
        QVERIFY(rest.segments.empty());
    }

    void aNumberIsShownWholeOrNotAtAll()
    {
        const QFontMetricsF metrics(themeFont(12));
        const QString label = "7.75 MB · 484 k beats";
        const QString title = "ssd_mobilenet_v2_fpnlite_full_integer_quant takes 1,234.5 ms of the frame";
        for (int width = 1; width < 500; ++width) {
            QVERIFY(QStringList({label, "7.75 MB"}).contains(leadingParts(label, metrics, width)));
            const auto line = shortened(title, metrics, width);
            QVERIFY2(metrics.horizontalAdvance(line) <= width + 1, qPrintable(line));
            const bool hasPartOfNumber = line.contains(QRegularExpression(R"( 1|[,.345]|\bms\b)"));
            QVERIFY2(line.contains("1,234.5 ms") || !hasPartOfNumber, qPrintable(line));
            QVERIFY2(width < 280 || line.endsWith(" takes 1,234.5 ms of the frame"), qPrintable(line));
        }
    }

    void fifteenModelsAllKeepTheirNames()
    {
        auto slides = Samples(mostBars, 0).slides();
        for (const auto* kind : {"stacked", "scatter", "roofline"}) {
            TextRecorder page({1920, 1080});
            QPainter painter(&page);
            paintSlide(painter, {0, 0, 1920, 1080}, slides[kind], Theme::light());
            for (int index = 10; index < 15; ++index)
                CHECK_CONTAINS(page.allText().toStdString(), "_" + std::to_string(index));
        }
    }

    void otherRenderersDrawSvgAndPdfLikeThePng()
    {
        const Scratch files;
        for (const auto& [kind, slide] : Samples(4, 0).slides()) {
            if (slide.figure.isEmpty())
                continue;
            for (const auto* name : {"chart.png", "chart.svg", "chart.pdf"})
                exportChart(slide.figure, {}, files / name);
            QCOMPARE(runProgram({"rsvg-convert", "-o", files / "svg.png", files / "chart.svg"}).status, 0);
            QCOMPARE(
                runProgram({"pdftoppm", "-png", "-r", "144", "-singlefile", files / "chart.pdf", files / "pdf"}).status,
                0);
            for (const auto* name : {"svg.png", "pdf.png"}) {
                QCOMPARE(imageAt(files / name).size(), QSize(1920, 1080));
                const double difference = differenceBetween(imageAt(files / name), imageAt(files / "chart.png"));
                QVERIFY2(difference < 0.003, (kind + " as " + name + ": " + std::to_string(difference)).c_str());
            }
        }
    }

    void namesStayText()
    {
        const Scratch files;
        auto slides = Samples(4, 0).slides();
        auto figure = slides["stacked"].figure;
        figure.title = "a \x01 bell\a </svg>";
        exportChart(figure, {}, files / "chart.svg");
        QXmlStreamReader reader(QByteArray::fromStdString(readFile(files / "chart.svg")));
        QVERIFY(reader.readNextStartElement());
        const auto svg = reader.readElementText(QXmlStreamReader::IncludeChildElements).remove('\n');
        QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
        CHECK_CONTAINS(readFile(files / "chart.svg"), "font-family=\"Arial, ");

        const auto deck = files.write("deck.pdf", writePdf({slides["table"], slides["statements"]}, Theme::dark()));
        const auto pdf = runProgram({"pdftotext", deck, "-"}).output;
        QCOMPARE(std::ranges::count(pdf, '\f'), 2);
        for (const auto& name : awkwardNames) {
            CHECK_CONTAINS(svg.toStdString(), name);
            CHECK_CONTAINS(pdf, name);
        }
    }

    void transparentHasNoPatchOfBackground()
    {
        // A background of pure green would show wherever it is used.
        auto theme = Theme::light();
        theme.panel = Qt::green;
        for (const auto& [kind, slide] : Samples(4, 0).slides()) {
            const auto image = renderChart(slide.figure, {.theme = theme, .isTransparent = true, .width = 960});
            int patches = 0;
            for (int y = 0; y < image.height(); ++y) {
                for (int x = 0; x < image.width(); ++x) {
                    const QRgb pixel = image.pixel(x, y);
                    patches += qGreen(pixel) > 200 && qRed(pixel) < 50 && qBlue(pixel) < 50 ? 1 : 0;
                }
            }
            QVERIFY2(patches == 0 && image.pixelColor(0, 0).alpha() == 0, kind.c_str());
        }
    }

    void everySizeHasOneLayout()
    {
        const auto figure = Samples(8, 200).slides()["paired"].figure;
        const auto large = renderChart(figure, {.width = 3840});
        QCOMPARE(large.size(), QSize(3840, 2160));
        QVERIFY(differenceBetween(large, renderSlide(figure, Theme::light())) < 0.003);
        QCOMPARE(QImage::fromData(QByteArray::fromStdString(pictureOfChart(figure, Theme::dark()))).size(),
                 QSize(1920, 800));
    }

    void aFailedExportSaysWhyAndKeepsTheOlderFile()
    {
        const Scratch files;
        const auto figure = Samples(1, 0).slides()["stacked"].figure;
        const auto older = files.write("chart.svg", "older");
        CHECK_TEXT(failureCode([&] { exportChart({}, {}, older); }), "nothing-to-draw");
        CHECK_TEXT(failureCode([&] { exportChart(figure, {}, files / "chart.gif"); }), "unknown-format");
        CHECK_TEXT(failureCode([&] { exportChart(figure, {}, older / "chart.pdf"); }),
                   cannotWrite({}, {}).problem().code);
        CHECK_TEXT(readFile(older), "older");
    }

    void theDialogExportsWhatItPreviews()
    {
        const Scratch files;
        WindowDriver user(files / "workspace");
        applyTheme(ThemeChoice::Dark);
        auto figure = Samples(4, 0).slides()["paired"].figure;
        FigureView view("Traffic");
        view.setParent(&user.window);
        view.setFigure(figure);
        view.copyImage();
        QCOMPARE(QApplication::clipboard()->image(), renderSlide(figure, Theme::light()));

        askHowToExportChart(view);
        // Until then, Return would go to the window's shortcut.
        QTRY_COMPARE(QApplication::activeWindow(), user.find<QDialog>("Export Chart"));
        user.snapshot("export-chart", user.find<QDialog>("Export Chart"));
        QVERIFY(user.find<QDialog>()->rect().contains(user.find<QWidget>("Preview")->geometry()));
        user.type("Title", "Our own words");
        QTest::keyClick(user.find<QComboBox>("Background"), Qt::Key_Down);
        QTest::keyClick(user.find<QComboBox>("Format"), Qt::Key_Down);
        user.click("Save…");
        user.chooseFile(files / "chart.png");
        figure.title = "Our own words";
        QCOMPARE(imageAt(files / "chart.png"), renderChart(figure, {.theme = Theme::dark(), .width = 3840}));

        askHowToExportChart(view);
        QCOMPARE(user.find<QComboBox>("Background")->currentText(), "Dark");
        user.click("Copy");
        QCOMPARE(QApplication::clipboard()->image().size(), QSize(3840, 2160));
    }

    void theCommandTakesFormatThemeWidthAndTitle()
    {
        const Scratch files;
        const std::string runs = NPUSCOPE_SOURCE "/resources/examples/driver-monitor";
        QCOMPARE(runCli({"chart", runs, "--theme", "transparent", "--width", "1280", "-o", files / "a.png"}).status, 0);
        QCOMPARE(imageAt(files / "a.png").size(), QSize(1280, 720));
        QCOMPARE(imageAt(files / "a.png").pixelColor(0, 0).alpha(), 0);
        QCOMPARE(runCli({"chart", runs, "--kind", "frame", "--title", "<b>&", "-o", files / "a.SVG"}).status, 0);
        CHECK_CONTAINS(readFile(files / "a.SVG"), "&lt;b&gt;&amp;");
        QCOMPARE(runCli({"chart", runs, "--width", "3841", "-o", files / "a.png"}).status, 2);
    }
};

QTEST_MAIN(TestExport)
#include "tst_export.moc"
