#include "tests/support/window_driver.h"
#include "tests/ui/sample_slides.h"
#include "tests/ui/text_recorder.h"
#include "ui/charts/image_export.h"
#include "ui/charts/slide_painter.h"
#include "ui/dialogs/export_chart_dialog.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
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

    void thirtyModelsAllKeepTheirNames()
    {
        auto slides = Samples(30, 0).slides();
        for (const auto* kind : {"stacked", "paired", "scatter", "roofline"}) {
            TextRecorder page({1920, 1080});
            QPainter painter(&page);
            paintSlide(painter, {0, 0, 1920, 1080}, slides[kind], Theme::light());
            for (int index = 10; index < 30; ++index)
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
