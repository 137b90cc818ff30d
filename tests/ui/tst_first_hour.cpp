#include "core/figures/key_metrics.h"
#include "core/text/numbers.h"
#include "core/text/window_wording.h"
#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/preferences.h"
#include "ui/widgets/flame_view.h"
#include "ui/widgets/manual_page.h"
#include "ui/widgets/short_label.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>

#include <array>

using namespace npuscope;
using namespace npuscope::test;

namespace {

void copyStoredWorkspace(const Scratch& files)
{
    std::filesystem::copy(NPUSCOPE_SOURCE "/tests/data/format-1/workspace", files.path(),
                          std::filesystem::copy_options::recursive);
}

/// Labels, buttons, tooltips, tables and the captions of charts.
std::string wordsOnShow(const QWidget& window)
{
    std::vector<std::string> texts{WindowDriver::textIn(&window)};
    for (const auto* widget : window.findChildren<QWidget*>()) {
        if (!widget->isVisible())
            continue;
        texts.push_back(widget->toolTip().toStdString());
        if (const auto* button = qobject_cast<const QAbstractButton*>(widget))
            texts.push_back(button->text().toStdString());
        if (const auto* chart = qobject_cast<const FigureView*>(widget)) {
            const auto& figure = chart->figure();
            texts.insert(texts.end(), {figure.title, figure.subtitle, figure.warning, figure.footer});
            if (const auto* missing = std::get_if<NoChart>(&figure.chart))
                texts.push_back(missing->advice);
        }
        const auto* items = qobject_cast<const QAbstractItemView*>(widget);
        const auto* model = items && items->model()->inherits("QAbstractTableModel") ? items->model() : nullptr;
        for (int column = 0; model && column < model->columnCount(); ++column) {
            for (const auto role : {Qt::DisplayRole, Qt::ToolTipRole}) {
                texts.push_back(model->headerData(column, Qt::Horizontal, role).toString().toStdString());
                for (int row = 0; row < std::min(model->rowCount(), 20); ++row)
                    texts.push_back(model->index(row, column).data(role).toString().toStdString());
            }
        }
    }
    return joined(texts, "\n");
}

/// The first line that is not for the window; empty if all are.
std::string jargonIn(const std::string& text)
{
    static const QRegularExpression jargon(
        R"(^.*((^|[ (])--[a-z]|npuscope-cli|\b[Ee]vents? \d|\b[Ll]ever\b|on the bench|1: equal|as now|pass \d+ of|[-−]0\.0+ ?(%|ms)).*$)",
        QRegularExpression::MultilineOption);
    return jargon.match(QString::fromStdString(text).replace(QChar(0xA0), ' ')).captured().toStdString();
}

/// The names of the charts on show that have nothing in them.
std::string blankCharts(const QWidget& window)
{
    std::vector<std::string> names;
    for (const auto* chart : window.findChildren<FigureView*>()) {
        if (chart->isVisible() && chart->figure().isEmpty())
            names.push_back(chart->objectName().toStdString());
    }
    return joined(names, ", ");
}

void showPage(WindowDriver& user, const std::string& page)
{
    user.window.workbench().showView(viewNamed(page).value());
    user.settle();
}

/// The pages that compare runs have their own buttons beside an empty chart.
void checkNoPageIsBlank(WindowDriver& user, const std::string& snapshots)
{
    for (const auto& page : viewNames()) {
        showPage(user, page);
        user.snapshot(snapshots + page);
        CHECK_TEXT(jargonIn(wordsOnShow(user.window)), "");
        QCOMPARE(user.window.size(), QSize(1280, 720));
        if (page != "compare" && page != "variants")
            CHECK_TEXT(page + blankCharts(user.window), page);
        if (const auto* gap = user.window.findChild<QWidget*>("Next steps"); gap->isVisible())
            QVERIFY2(std::ranges::any_of(gap->findChildren<QPushButton*>(), &QWidget::isVisible), page.c_str());
    }
}

/// CIE 1976, where about 2 can just be told apart side by side.
double colourDistance(const QColor& first, const QColor& second)
{
    const auto lab = [](const QColor& colour) {
        const auto linear = [](double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
        const auto bend = [](double t) { return t > 0.008856 ? std::cbrt(t) : 7.787 * t + 16.0 / 116; };
        const double r = linear(colour.redF());
        const double g = linear(colour.greenF());
        const double b = linear(colour.blueF());
        const double x = bend((0.4124 * r + 0.3576 * g + 0.1805 * b) / 0.9505);
        const double y = bend(0.2126 * r + 0.7152 * g + 0.0722 * b);
        const double z = bend((0.0193 * r + 0.1192 * g + 0.9505 * b) / 1.089);
        return std::array{116 * y - 16, 500 * (x - y), 200 * (y - z)};
    };
    const auto one = lab(first);
    const auto other = lab(second);
    return std::hypot(one[0] - other[0], one[1] - other[1], one[2] - other[2]);
}

std::vector<QTextCharFormat> formatsIn(const QTextDocument& document)
{
    std::vector<QTextCharFormat> formats;
    for (auto block = document.begin(); block.isValid(); block = block.next())
        std::ranges::transform(block.textFormats(), std::back_inserter(formats), &QTextLayout::FormatRange::format);
    return formats;
}

} // namespace

class TestFirstHour : public QObject {
    Q_OBJECT

private slots:
    void init() { useFreshHome(); }

    void aFirstStartOffersThreeWaysIn()
    {
        const Scratch files;
        WindowDriver user(files / "workspace");
        user.settle();
        checkNoPageIsBlank(user, "first-");
        showPage(user, "overview");
        QVERIFY(!user.window.findChild<QListWidget*>("Models")->isVisible());
        QVERIFY(!user.window.findChild<QWidget*>("Details")->isVisible());
        user.find<QPushButton>("Try the Samples");
        user.click("Connect a Board…");
        user.find<QLineEdit>("Address");
        user.click("Cancel");
        user.click("Open Results…");
        user.chooseFile(NPUSCOPE_SOURCE "/tests/data/format-1/workspace/runs/face_detector.npus");
        user.settle();
        QVERIFY(user.cell("Models table", "face_detector", "Mean").number > 0);
        user.find<QListWidget>("Models");
    }

    void theSamplesShowLayersFindingsAndATraceWithoutABoard()
    {
        const Scratch files;
        WindowDriver user(files.path());
        const auto& library = user.window.workbench().library();
        user.click("Try the Samples");
        user.settle();
        QVERIFY(library.selectedResult()->isPredicted());
        QVERIFY(!user.find<FlameView>()->figure().isEmpty());
        QVERIFY(!library.report().advice.empty());
        const auto* layers = user.find<TableView>("Layers table");
        QVERIFY(layers->viewport()->height() >= 6 * layers->rowHeight(0));
        checkNoPageIsBlank(user, "samples-");

        user.openTab("frame");
        user.click("Trace the Example");
        user.settle();
        QVERIFY(!library.frame().functions.empty());
        auto* strip = user.find<FigureView>("Frames");
        strip->repaint();
        QVERIFY(strip->hitAreas().back().rect.height() >= 80);
        checkNoPageIsBlank(user, "traced-");
        user.openTab("layers");
        user.click("Show face_detector");
        QVERIFY(!user.find<FlameView>()->figure().isEmpty());
    }

    void theExampleShowsWhatItHas()
    {
        WindowDriver user(preferences::exampleWorkspace());
        user.settle();
        checkNoPageIsBlank(user, "example-");
        user.openTab("memory");
        CHECK_CONTAINS(user.find<FigureView>("What the results have")->figure().title, "Top stall");
        user.openTab("layers");
        CHECK_CONTAINS(user.textIn(user.find<QWidget>("Next steps")), "BlazeFace has no layers");
        QVERIFY(!user.find<FigureView>("What the results have")->figure().isEmpty());
    }

    void aButtonGetsWhatAPageLacks()
    {
        const TestBoard board;
        const Scratch files;
        WindowDriver user(files.path());
        user.drop({sampleModel("iris_landmarks")});
        user.click("Measure on This computer");
        user.settle();
        QVERIFY(!user.find<FigureView>("Samples")->figure().isEmpty());
        checkNoPageIsBlank(user, "local-");
        user.openTab("memory");
        user.click("Estimate with Vela");
        user.settle();
        QVERIFY(!user.find<FigureView>("AXI ratio")->figure().isEmpty());

        user.addBoard(board.address(), "Board");
        user.click("Trust and Connect");
        user.settle();
        user.drop({compiledSample()});
        user.window.workbench().library().selectModel("face_detector_vela");
        user.openTab("layers");
        user.click("Measure on Board");
        user.settle();
        QVERIFY(!user.find<FlameView>()->figure().isEmpty());
        checkNoPageIsBlank(user, "board-");
    }

    void panesFoldAndStayFolded()
    {
        const Scratch files;
        copyStoredWorkspace(files);
        std::optional<WindowDriver> user(files.path());
        user->settle();
        user->window.workbench().library().selectModel("face_detector");
        user->openTab("layers");
        const auto before = user->find<TableView>("Layers table")->size();
        user->click("Model List");
        QTest::keyClick(&user->window, Qt::Key_F9);
        QTest::keyClick(&user->window, Qt::Key_F7);
        user->settle();
        user->snapshot("folded");
        const auto folded = user->find<TableView>("Layers table")->size();
        QVERIFY(folded.width() > before.width() + 400 && folded.height() > before.height() + 200);

        user.emplace(files.path());
        user->settle();
        QCOMPARE(user->find<TableView>("Layers table")->size(), folded);
        QTest::keyClick(&user->window, Qt::Key_F8);
        user->settle();
        QVERIFY(user->find<FlameView>()->height() > 400);
        user->click("Model List");
        user->find<QListWidget>("Models");
    }

    void everyTabPressShowsAFocus()
    {
        const Scratch files;
        copyStoredWorkspace(files);
        WindowDriver user(files.path());
        user.settle();
        user.window.workbench().library().selectModel("face_detector");
        for (const auto& page : viewNames()) {
            showPage(user, page);
            std::set<QWidget*> visited;
            for (;;) {
                QTest::keyClick(user.window.windowHandle(), Qt::Key_Tab);
                auto* focused = QApplication::focusWidget();
                QVERIFY2(focused, page.c_str());
                if (!visited.insert(focused).second)
                    break;
                const auto where =
                    page + ": " + focused->metaObject()->className() + " " + focused->objectName().toStdString();
                const QRect area(focused->mapTo(&user.window, QPoint()), focused->size());
                const auto with = user.window.grab(area).toImage();
                focused->clearFocus();
                QVERIFY2(!with.isNull() && with != user.window.grab(area).toImage(), where.c_str());
                focused->setFocus(Qt::TabFocusReason);
            }
            QVERIFY2(visited.size() > 10, page.c_str());
        }
    }

    void aStatusIsCutBetweenWords()
    {
        const QString status = "face_landmarks: counters, run 12 of 50";
        ShortLabel label;
        label.setText(status);
        std::set<QString> shown;
        for (int width = 20; width < 400; ++width) {
            label.resize(width, 20);
            shown.insert(label.shownText());
            QVERIFY(label.fontMetrics().horizontalAdvance(label.shownText()) <= width);
        }
        const std::set<QString> whole{"…",
                                      "face_landmarks…",
                                      "face_landmarks: counters…",
                                      "face_landmarks: counters, run…",
                                      "face_landmarks: counters, run 12…",
                                      "face_landmarks: counters, run 12 of…",
                                      status};
        QVERIFY(shown == whole);
    }

    void meaningsThatShareAChartDifferInColour()
    {
        using enum Meaning;
        const std::vector<std::vector<Meaning>> charts{
            {Whole, Npu, Gpu, Delegate, Convolution, Depthwise, Pooling, Elementwise, OtherKind, Remainder},
            {Whole, Npu, Gpu, Delegate, Cpu, Remainder},
            {Whole, UseLowest, UseLow, UseFair, UseHigh, OtherKind, Gpu, Delegate, Cpu, Remainder},
            {Npu, Cpu, Stage, Capture, Preprocessing, Drawing, Display, Function, Line, Remainder},
            {Npu, Axi0, Axi1},
            {Whole, Faster, Slower, Remainder}};
        for (const auto& theme : {Theme::light(), Theme::dark()}) {
            for (const auto& meanings : charts) {
                for (std::size_t first = 0; first < meanings.size(); ++first) {
                    for (std::size_t second = 0; second < first; ++second) {
                        const auto one = theme.colourOf(meanings[first]);
                        const auto other = theme.colourOf(meanings[second]);
                        QVERIFY2(colourDistance(one, other) >= 18, qPrintable(one.name() + " " + other.name()));
                    }
                }
            }
            QVERIFY(colourDistance(theme.colourOf(Npu), theme.colourOf(Convolution)) >= 25);
        }
    }

    void messagesLoseTheirFlagsInTheWindow()
    {
        CHECK_TEXT(wordedForWindow("Set smaller sizes (--shape, --dim). State it (--clock-hz): 1 GHz."),
                   "Set smaller sizes (under Options). State it: 1 GHz.");
        CHECK_TEXT(wordedForWindow("Trust it (--accept-new-host-key on the command line)."), "Trust it.");
        CHECK_TEXT(wordedForWindow("--dim n=2 has no effect on this model."),
                   "The dynamic size n=2 has no effect on this model.");
        const auto* usage = "usage: app.py --shape N (--cpu | --npu) (--camera 0)";
        CHECK_TEXT(wordedForWindow(usage), usage);
        CHECK_TEXT(formatSigned(-0.04, 1) + formatSigned(0.04, 1) + formatNumber(-0.0, 1), "0.00.00.0");
        CHECK_TEXT(formatSigned(0.06, 1), "+0.1");
    }

    void noPageSpeaksOfFlagsForOtherToolsFiles()
    {
        REQUIRE_SHARED_DATA();
        const Scratch files;
        WindowDriver user(files.path());
        auto& library = user.window.workbench().library();
        std::vector<Path> cases{sharedFile("background/imx93-pmu-report.txt")};
        std::ranges::copy(std::filesystem::directory_iterator(sharedFile("cases")), std::back_inserter(cases));
        user.drop(cases);
        const auto results = library.results();
        QVERIFY(results.size() > 20);
        int withFlags = 0;
        for (const auto& result : results) {
            for (const auto& finding : result->findings)
                withFlags += contains(finding.message, "(--") ? 1 : 0;
            library.selectRun(result->id);
            user.settle();
            for (const auto& page : viewNames()) {
                user.window.workbench().showView(viewNamed(page).value());
                CHECK_TEXT(jargonIn(wordsOnShow(user.window)), "");
            }
        }
        QVERIFY(withFlags > 0);
    }

    void theTextReportHasADozenFiguresAndTheRestOnRequest()
    {
        const Path run = NPUSCOPE_SOURCE "/tests/data/format-1/workspace/runs/iris_landmarks.npus";
        QCOMPARE(keyMetrics(*openResult(run)).size(), 12U);
        const auto brief = runCli({"report", run}).output;
        const auto whole = runCli({"report", run, "--all-metrics"}).output;
        CHECK_CONTAINS(brief, "MAC use");
        CHECK_CONTAINS(brief, "more; --all-metrics lists them");
        QVERIFY(!contains(brief, "weights written") && !contains(whole, "--all-metrics"));
        CHECK_CONTAINS(whole, "DRAM, weights written");
        CHECK_CONTAINS(runCli({"report", run, "--format", "csv"}).output, "dram_weight_write_bytes");
        CHECK_TEXT(metricColumn("npu_unnamed_counter_0"sv).title, "NPU unnamed counter 0");
    }

    void helpOpensTheManualWhoseLinksAndPicturesWork()
    {
        const Scratch files;
        WindowDriver user(files.path());
        QTest::keyClick(&user.window, Qt::Key_F1);
        auto* manual = user.find<ManualPage>();
        user.snapshot("manual", manual->window());
        for (const auto& file : filesUnder(NPUSCOPE_SOURCE "/docs"))
            QVERIFY(file.extension() != ".md" || ManualPage::pages().contains(("docs" / file.filename()).c_str()));
        int pictures = 0;
        for (const auto& page : ManualPage::pages()) {
            QVERIFY(manual->open(page));
            QStringList places;
            for (const auto& format : formatsIn(*manual->document())) {
                if (format.isAnchor() && QUrl(format.anchorHref()).isRelative())
                    places.append(manual->placeOf(format.anchorHref()));
                if (!format.isImageFormat())
                    continue;
                const auto name = format.toImageFormat().name();
                QVERIFY2(!manual->document()->resource(QTextDocument::ImageResource, name).isNull(), qPrintable(name));
                ++pictures;
            }
            for (const auto& place : places)
                QVERIFY2(manual->open(place), qPrintable(page + " links to " + place));
        }
        QVERIFY(pictures > 0);

        manual->open("docs/window.md");
        user.snapshot("manual-window", manual->window());
        emit manual->anchorClicked(QUrl("tracing.md#gstreamer"));
        QCOMPARE(user.find<QListWidget>("Contents")->currentItem()->text(), ManualPage::titleOf("docs/tracing.md"));
        CHECK_TEXT(manual->cursorForPosition({40, 8}).block().text().toStdString(), "GStreamer");
        user.click("Back");
        QCOMPARE(manual->page(), "docs/window.md");
    }
};

QTEST_MAIN(TestFirstHour)
#include "tst_first_hour.moc"
