#include "core/run/setting_limits.h"
#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/figure_view.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>

#include <set>

using namespace npuscope;
using namespace npuscope::test;

namespace fs = std::filesystem;

namespace {

Path copyOfStoredWorkspace(const Scratch& files)
{
    fs::copy(NPUSCOPE_SOURCE "/tests/data/format-1/workspace", files / "workspace", fs::copy_options::recursive);
    return files / "workspace";
}

Json reportOnCommandLine(const Path& workspace, std::vector<std::string> options = {})
{
    options.insert(options.begin(), {"report", workspace, "--format", "json"});
    const auto outcome = runCli(options);
    if (outcome.status != 0)
        throw std::runtime_error(outcome.errors);
    return Json::parse(outcome.output);
}

std::multiset<std::string> itemsOf(const Json& list)
{
    std::multiset<std::string> items;
    for (const auto& item : list.items())
        items.insert(item.dump());
    return items;
}

/// Waits until the window has saved the workspace, and compares its report with the command line's.
void compareWithCommandLine(WindowDriver& user)
{
    user.settle();
    const auto& library = user.window.workbench().library();
    const auto& folder = library.workspace().folder;
    user.waitFor("the workspace to be saved",
                 [&] { return requestFor(loadWorkspace(folder)) == requestFor(library.workspace()); });
    const auto shown = Json::parse(writeJson(library.report()));
    const auto printed = reportOnCommandLine(folder);
    QVERIFY(!printed["frame"]["stages"].items().empty() && !printed["findings"].items().empty());
    CHECK_TEXT(shown["frame"].dump(), printed["frame"].dump());
    CHECK_TEXT(shown["what_if"].dump(), printed["what_if"].dump());
    QVERIFY(itemsOf(shown["findings"]) == itemsOf(printed["findings"]));
    QVERIFY(itemsOf(shown["runs"]) == itemsOf(printed["runs"]));
}

bool showsField(WindowDriver& user, const char* name)
{
    const auto* field = user.find<QDialog>("Run options")->findChild<QWidget*>(name);
    return field && field->isVisible();
}

} // namespace

/// The window and the command line make the same of the same workspace.
class TestOneReport : public QObject {
    Q_OBJECT

private slots:
    void init() { useFreshHome(); }

    void withoutAChoiceTheLatestTraceGivesTheFrame()
    {
        const Scratch files;
        WindowDriver user(copyOfStoredWorkspace(files));
        user.openTab("frame");
        QVERIFY(user.find<QComboBox>("Frame from")->currentText().startsWith("app.py"));
        QVERIFY(!user.find<FigureView>("Frames")->figure().isEmpty());
        compareWithCommandLine(user);
    }

    void theUsersChoiceHoldsUnlessAnOptionSaysOtherwise()
    {
        const Scratch files;
        const auto workspace = copyOfStoredWorkspace(files);
        const auto traced = reportOnCommandLine(workspace)["frame"];
        WindowDriver user(workspace);
        user.openTab("frame");
        QTest::keyClick(user.find<QComboBox>("Frame from"), Qt::Key_Home);
        compareWithCommandLine(user);

        // The stored frame takes 50 ms, and the stored what-if cuts its drawing from 7.5 ms to 2 ms.
        const auto& report = user.window.workbench().library().report();
        QVERIFY(report.frame && !report.frame->trace && report.whatIf);
        CHECK_NEAR(numberOf(report.frame.value_or(FrameTime{}).metrics, "frame_time"), 50, 1e-9);
        CHECK_NEAR(numberOf(report.whatIf.value_or(FrameTime{}).metrics, "frame_time"), 44.5, 1e-9);

        const auto described = reportOnCommandLine(workspace);
        QVERIFY(described["frame"] != traced);
        QVERIFY(reportOnCommandLine(workspace, {"--model", "debug"})["frame"] == described["frame"]);
        QVERIFY(reportOnCommandLine(workspace, {"--frame-stat", "mean"})["frame"] == traced);
        QVERIFY(reportOnCommandLine(workspace, {"--what-if", "drawing:ms=1"})["what_if"] != described["what_if"]);
    }

    void aDescribedFrameTakesTheRunsOfTheCurrentTarget()
    {
        const auto run = [](const char* id, const char* target, double milliseconds) {
            Result result{.id = id, .name = "m", .started = id, .target = target};
            result.metrics.set(metric::wallTimeMean, Value::measured(milliseconds));
            return std::make_shared<const Result>(std::move(result));
        };
        auto request = requestFor({});
        request.results = {run("3", "second", 30), run("2", "first", 20), run("1", "first", 10)};
        const auto modelTime = [&] { return numberOf(frameOf(request).metrics, "model_time"); };
        QCOMPARE(modelTime(), 30.0);
        request.target = "first";
        QCOMPARE(modelTime(), 20.0);
        request.pickedRun = "1";
        QCOMPARE(modelTime(), 10.0);
    }

    void everyChartKindIsDrawnWithAndWithoutResults()
    {
        const Scratch files;
        WindowDriver user(copyOfStoredWorkspace(files));
        user.settle();
        std::set<std::string> names;
        for (const auto& chart : chartDefinitions()) {
            QCOMPARE(chartDefinition(chart.kind).name, chart.name);
            QVERIFY2(names.insert(chart.name).second, chart.name.c_str());
            user.window.workbench().library().chart(chart.kind);
            QVERIFY2(chart.view == ViewKind::Frame || chart.draw({}).isEmpty(), chart.name.c_str());
        }
        QCOMPARE(names.size(), static_cast<std::size_t>(ChartKind::Clocks) + 1);
    }

    void theOptionsTakeWhatTheCommandLineTakes()
    {
        const Scratch files;
        WindowDriver user(files.path());
        auto& library = user.window.workbench().library();
        for (const auto end : {&SettingRange::least, &SettingRange::most}) {
            const RunSettings settings{.runs = static_cast<int>(setting_limits::runs.*end),
                                       .seconds = setting_limits::measuringSeconds.*end,
                                       .rate = setting_limits::rate.*end,
                                       .warmup = static_cast<int>(setting_limits::warmupRuns.*end),
                                       .threads = static_cast<int>(setting_limits::threads.*end),
                                       .timeoutSeconds = setting_limits::timeoutSeconds.*end};
            library.edit([&](Workspace& workspace) { workspace.settings = settings; });
            user.settle();
            user.click("Options…");
            user.click("Sample load, temperatures and clocks");
            user.click("Save");
            auto expected = settings;
            expected.samplesSystem = false;
            CHECK_TEXT(toJson(library.workspace().settings).dump(), toJson(expected).dump());
        }
    }

    void theOptionsChooseASignatureAndShapes()
    {
        REQUIRE_SHARED_DATA();
        const Scratch files;
        WindowDriver user(files.path());
        user.drop({sharedFile("cases/models/multi_signature_model.tflite"), sharedFile("cases/named_dims.onnx")});
        user.click("Options…");
        user.type("Signature", "mul");
        user.type("Input shapes", "x=2by3");
        user.click("Save");
        CHECK_CONTAINS(user.find<QLabel>("Complaint")->text().toStdString(), "is not the shape of an input");
        user.type("Input shapes", "2x48x16");
        user.click("Save");
        user.click("Options…");
        user.snapshot("options-shapes", user.find<QDialog>("Run options"));
        user.click("Save");
        const auto detailsOf = [&](const std::string& name) {
            auto& workbench = user.window.workbench();
            workbench.bench().measure({name});
            user.settle();
            workbench.library().edit([&](Workspace& workspace) { workspace.selectedModel = name; });
            user.settle();
            user.snapshot("details-" + name);
            return WindowDriver::textIn(user.find<QWidget>("Details"));
        };
        CHECK_CONTAINS(detailsOf("multi_signature_model"), "mul (of add, mul, sub)");
        const auto details = detailsOf("named_dims");
        CHECK_CONTAINS(details, "[2, 48, 16]");
        CHECK_CONTAINS(details, "The signature mul has no effect on this model");
    }

    void theOptionsShowWhatTheTargetHas()
    {
        const TestBoard board;
        const Scratch files;
        WindowDriver user(files.path());
        auto& library = user.window.workbench().library();
        auto& bench = user.window.workbench().bench();
        library.edit([](Workspace& workspace) {
            workspace.settings.events = {5, 2};
            workspace.settings.vela = {.usesRegor = true, .cacheBytes = 100'000};
        });
        const auto before = library.workspace().settings;
        const auto shownRows = [&](const std::string& snapshot) {
            user.settle();
            user.click("Options…");
            auto rows =
                joined({showsField(user, "Events") ? "events" : "", showsField(user, "Core") ? "compiler" : ""}, " ");
            user.snapshot(snapshot, user.find<QDialog>("Run options"));
            user.click("Save");
            return rows;
        };
        CHECK_TEXT(shownRows("options-this-computer"), "");
        QVERIFY(library.workspace().settings == before);
        bench.chooseBoard(estimateTarget().displayName());
        CHECK_TEXT(shownRows("options-estimate"), "compiler");
        QVERIFY(library.workspace().settings == before);
        user.addBoard(board.address(), "Board");
        user.click("Trust and Connect");
        CHECK_TEXT(shownRows("options-board"), "events compiler");
        bench.chooseBoard(bench.boards().front().displayName());
        user.settle();
        bench.disconnectCurrent();
        CHECK_TEXT(shownRows("options-not-connected"), "events compiler");
    }
};

QTEST_MAIN(TestOneReport)
#include "tst_one_report.moc"
