#include "core/session/run_file.h"
#include "tests/support/timed_run.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/figure_view.h"

#include <QDialog>

using namespace npuscope;
using namespace npuscope::test;

class TestCompareView : public QObject {
    Q_OBJECT

private slots:
    void keepsAnExperimentLog()
    {
        const Scratch workspace;
        const auto write = [&](const TimedRun& run) {
            return openResult(writeRunFile(workspace / "runs", run.events()))->id;
        };
        const auto baseline = write({.experiment = {"", 72.4, "top-1 %"}});
        write({.milliseconds = 13.1, .experiment = {"16-bit head", 72.9, "top-1 %"}});
        write({.milliseconds = 10.03, .experiment = {"fused padding", 72.3, "top-1 %"}});
        const auto smaller = write({.name = "detector_160", .milliseconds = 6.2, .experiment = {"smaller"}});
        write({.name = "unrelated", .milliseconds = 1});

        WindowDriver user(workspace.path());
        auto& library = user.window.workbench().library();
        user.settle();
        user.openTab("compare");
        auto* chart = user.find<FigureView>("Comparison");
        CHECK_CONTAINS(std::get<NoChart>(chart->figure().chart).advice, "pin it as the baseline");
        user.snapshot("compare-empty");

        library.selectRun(baseline);
        user.settle();
        user.click("Pin as baseline");
        user.settle();
        CHECK_TEXT(chart->figure().title, "Against detector: 1 faster, 1 slower, 1 with no clear change");
        const auto least = user.find<QWidget>("Compare")->minimumSizeHint();
        QVERIFY(least.width() <= 800 && least.height() <= 560);

        auto* log = user.find<TableView>("Experiment log table");
        QTest::mouseClick(log->viewport(), Qt::LeftButton, {}, log->visualRect(log->model()->index(1, 0)).center());
        user.settle();
        CHECK_TEXT(library.selectedResult()->id, smaller);

        user.click("Change and accuracy…");
        user.type("What changed", "160 px input");
        user.type("Accuracy", "high");
        user.click("Save");
        CHECK_CONTAINS(WindowDriver::textIn(user.find<QDialog>()), "not a number");
        user.type("Accuracy", "69,5");
        user.snapshot("compare-dialog", user.find<QDialog>());
        user.click("Save");
        user.settle();
        QCOMPARE(user.cell("Experiment log table", "detector_160", "Accuracy").origin, Origin::Entered);
        CHECK_TEXT(user.cell("Experiment log table", "detector_160", "Verdict").text, "faster");
        CHECK_TEXT(openResult(library.fileOf(smaller))->experiment.accuracyName, "top-1 %");
        user.snapshot("compare-time");

        user.click("Accuracy");
        CHECK_TEXT(chart->figure().title, "The fastest run, 160 px input, scores 69.5; the highest is 72.9");
        user.snapshot("compare-accuracy");

        user.click("Time");
        user.click("Unpin");
        user.settle();
        QVERIFY(chart->figure().isEmpty());
    }

    void showsWhichLayersChanged()
    {
        const Scratch workspace;
        for (const auto* model : {"face_landmarks", "iris_landmarks"})
            QCOMPARE(
                runCli({"run", "--board", "local", sampleModel(model), "--runs", "50", "--out", workspace / "runs"})
                    .status,
                0);
        WindowDriver user(workspace.path());
        auto& library = user.window.workbench().library();
        user.settle();
        user.openTab("compare");
        library.selectModel("face_landmarks");
        user.settle();
        user.click("Pin as baseline");
        user.settle();
        user.snapshot("compare-pair");
        user.click("Layers");
        CHECK_CONTAINS(user.find<FigureView>("Layer differences")->figure().subtitle,
                       "iris_landmarks against face_landmarks");
        QVERIFY(!user.find<TableView>("Changes table")->table().rows.empty());
        user.snapshot("compare-layers");
        user.click("Metric changes");
        CHECK_TEXT(user.find<TableView>("Changes table")->table().columns.at(0).title, "Metric");
    }
};

QTEST_MAIN(TestCompareView)
#include "tst_compare_view.moc"
