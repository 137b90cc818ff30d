#include "core/session/make_report.h"
#include "core/text/prose.h"
#include "core/writers/story/pages.h"
#include "tests/support/made_up_application.h"
#include "tests/support/timed_run.h"

#include <QRegularExpression>

#include <set>

using namespace npuscope;
using namespace npuscope::test;

namespace {

ResultPtr timedOn(const std::string& target, const TimedRun& run)
{
    auto events = run.events();
    events.front().fields.set("target", target);
    return analyse(fold(events));
}

Results twentyModelsOnTwoTargets()
{
    Results results;
    for (const auto* target : {"Board A", "Board B", "This computer"}) {
        for (int model = 1; model <= 20; ++model)
            results.push_back(timedOn(target, {.name = fmt::format("net{:02}", model), .milliseconds = 2.0 * model}));
    }
    results.push_back(timedOn("Board A", {.name = "broken", .processes = 0}));
    return results;
}

Report briefReport(const ReportRequest& request)
{
    auto report = makeReport(request);
    report.isBrief = true;
    return report;
}

Slide pageOf(const Report& report, const std::string& id)
{
    const auto pages = composeDeck(report);
    return pages.at(static_cast<std::size_t>(std::ranges::find(pages, id, &DeckPage::id) - pages.begin())).slide;
}

std::string textOf(const std::vector<Slide>& slides)
{
    std::vector<std::string> texts;
    for (const auto& slide : slides)
        texts.insert(texts.end(), {story::textOn(slide), slide.figure.footer});
    return joined(texts, "\n");
}

double savingsOn(const Slide& plan)
{
    double sum = 0;
    for (const auto& item : std::get<Statements>(plan.body).items)
        sum += item.aside.empty() ? 0 : parseNumber(words(item.aside).at(words(item.aside).size() - 2)).value_or(1e9);
    return sum;
}

/// The rules that every brief deck keeps.
void checkBriefDeck(Report report)
{
    report.isBrief = true;
    const auto slides = slidesOf(report);
    QVERIFY(slides.size() <= 8 && std::holds_alternative<Cover>(slides.at(0).body));
    const auto text = textOf(slides);
    const QRegularExpression jargon(R"((^|\s)--\w|\b(view|tab|What if|Try changes)\b|\ba (8|1[18]\b))");
    QVERIFY2(!jargon.match(QString::fromStdString(text)).hasMatch(), text.c_str());
    for (const auto& result : report.results) {
        for (const auto& layer : result->layers) {
            const bool isTensor = layer.level != Layer::Level::Model && layer.level != Layer::Level::Remainder
                && layer.name.find_first_of("/_;") != std::string::npos && !contains(layer.name, layer.type);
            QVERIFY2(!isTensor || !contains(text, layer.name), layer.name.c_str());
        }
    }

    report.isBrief = false;
    const auto full = slidesOf(report);
    std::set<std::string> titles;
    for (std::size_t index = 0; index < slides.size(); ++index) {
        CHECK_TEXT(full.at(index).figure.title, slides[index].figure.title);
        QVERIFY2(titles.insert(slides[index].figure.title).second, slides[index].figure.title.c_str());
    }
    QVERIFY(full.size() == slides.size() || full[slides.size()].figure.title == "Appendix");
    for (std::size_t index = slides.size(); index < full.size(); ++index)
        QVERIFY2(!titles.contains(full[index].figure.title), full[index].figure.title.c_str());
}

} // namespace

class TestStory : public QObject {
    Q_OBJECT

private slots:
    void theVerdictFollowsTheTarget()
    {
        const auto slow = madeUpTrace({.decode = 65}, 0);
        const auto fast = madeUpTrace({.model = 12, .decode = 2}, 1);
        const auto before = briefReport({.results = {slow}});
        CHECK_TEXT(slidesOf(before).at(1).figure.title, "The 30 FPS target is missed: app.py runs at 12.0 FPS");
        CHECK_TEXT(pageOf(before, "frame").figure.title,
                   "The function decode takes 65.0 ms of an 83.0 ms frame (78.3 %)");

        const auto after = briefReport({.results = {slow, fast}});
        CHECK_TEXT(slidesOf(after).at(1).figure.title, "The 30 FPS target is met: app.py runs at 45.5 FPS");
        CHECK_TEXT(pageOf(after, "before-after").figure.title, "The frame rate rose from 12.0 to 45.5 FPS");
        CHECK_CONTAINS(pageOf(after, "before-after").notes, "95 % interval");
        QVERIFY(!contains(textOf(slidesOf(after)), "limit the frame rate"));
        checkBriefDeck(before);
        checkBriefDeck(after);
    }

    void savingsThatAreShownTogetherCanBeAdded()
    {
        // The model could be skipped, and is also all that "the models limit the frame rate" is about.
        const auto report = briefReport({.results = {madeUpTrace({.model = 40, .decode = 13})}});
        double ofFindings = 0;
        for (const auto& advice : report.advice)
            ofFindings += advice.gain.orZero();
        QVERIFY(ofFindings > 61);
        const auto plan = pageOf(report, "plan");
        CHECK_NEAR(savingsOn(plan), 20 + 13 + 6, 1e-9);
        CHECK_TEXT(plan.figure.title, "30 FPS needs 27.7 ms less a frame, and three steps could save up to 39.0 ms");
        CHECK_CONTAINS(story::textOn(plan), "Needs a change to the application.");
    }

    void noiseIsNoSaving()
    {
        const auto report = briefReport({.results = {timedOn("Board", {.spread = 0.3})}});
        QVERIFY(std::ranges::any_of(report.advice, [](const Advice& advice) { return advice.id == finding::noisy; }));
        QVERIFY(!contains(textOf(slidesOf(report)), "nois"));
        CHECK_NEAR(savingsOn(pageOf(report, "plan")), 0, 0);
        CHECK_CONTAINS(pageOf(report, "method").notes, "noisy times");
    }

    void aWhatIfStatesWhatItSupposes()
    {
        const auto trace = madeUpTrace({});
        const auto one = briefReport({.results = {trace}, .changes = {{.stage = "decode", .milliseconds = 2}}});
        CHECK_CONTAINS(textOf(slidesOf(one)), "If decode took 2.00 ms, the rate would go from 12.8 to 50.0 FPS");
        const auto two = briefReport(
            {.results = {trace}, .changes = {{.stage = "decode", .milliseconds = 90}, {.stage = "net", .every = 2}}});
        CHECK_CONTAINS(pageOf(two, "what-if").figure.subtitle, "decode took 90.0 ms and net ran on one frame in 2");
        QVERIFY(!contains(textOf(slidesOf(two)), "Supposing"));
    }

    void theScopeIsTheTickedModelsOnTheChosenTargets()
    {
        ReportRequest request{.results = twentyModelsOnTwoTargets(), .untickedModels = {"net20"}};
        auto report = makeReport(request);
        checkBriefDeck(report);
        const auto text = textOf(slidesOf(report));
        QVERIFY(!contains(text, "net20") && !contains(text, "This computer"));
        CHECK_CONTAINS(text, "3 of the 19 models are too slow for 30 FPS");
        CHECK_CONTAINS(text, "The other 9 take 18.0 ms or less each.");
        QCOMPARE(text.find("broken"), text.rfind("broken"));
        CHECK_CONTAINS(story::textOn(pageOf(report, "method")),
                       "1 run that failed (broken), 1 other model and the times from one other target.");

        request.deck.targets = {"This computer", "A board that is gone"};
        report = makeReport(request);
        QVERIFY(!contains(textOf(slidesOf(report)), "Board A"));
        CHECK_TEXT(slidesOf(report).at(0).figure.title, "How fast 19 models run on the development computer");
    }

    void aModelThatWasTimedTwiceCountsOnce()
    {
        const auto first = timedOn("Board", {.name = "a"});
        const auto again = timedOn("Board", {.name = "a", .milliseconds = 3});
        const auto report = makeReport({.results = {first, timedOn("Board", {.name = "b"}), again}});
        CHECK_TEXT(pageOf(report, "method").figure.title, "The figures rest on 2 measured models");
        QCOMPARE(std::ranges::count(scopedReport(report).results, again), 1);
    }

    void onlyTheChosenTraceIsTold()
    {
        const auto first = madeUpTrace({}, 0);
        const auto report = briefReport({.results = {first, madeUpTrace({.decode = 4}, 1)}, .tracedRun = first->id});
        CHECK_CONTAINS(slidesOf(report).at(1).figure.title, "12.8 FPS");
        QVERIFY(!contains(textOf(slidesOf(report)), "45.5"));
    }

    void theMethodNamesOnlyWhatWasUsed()
    {
        const auto ofTrace =
            story::textOn(pageOf(makeReport({.results = {madeUpTrace({.isSampled = false})}}), "method"));
        CHECK_CONTAINS(ofTrace, "The figures rest on 40 traced frames");
        for (const auto* unused : {"GStreamer", "sampling", "compiler", "warm-up", "clock"})
            QVERIFY2(!contains(ofTrace, unused), unused);
    }

    void aVariantIsNoModelOfItsOwn()
    {
        const auto original = timedOn("Board", {});
        auto variant = *timedOn("Board", {.name = "detector-relu", .milliseconds = 4});
        variant.variant = Variant{"activation", "ReLU", Needs::Retraining, original->name, original->id};
        const auto slides = slidesOf(
            makeReport({.results = {original, std::make_shared<const Result>(variant)}, .baseline = original}));
        CHECK_CONTAINS(slides.at(1).figure.title, "detector takes 10.0 ms");
        for (const auto& slide : slides)
            QVERIFY2(!contains(story::textOn(slide), variant.name) || contains(story::textOn(slide), "timing only"),
                     slide.figure.title.c_str());
    }

    void anEditedTitleNeverOutlivesWhatItSays_data()
    {
        QTest::addColumn<QString>("title");
        QTest::addColumn<int>("decode");
        QTest::addColumn<bool>("isKept");
        QTest::newRow("nothing changed") << "Only 13 FPS" << 60 << true;
        QTest::newRow("a number changed") << "Only 13 FPS" << 50 << false;
        QTest::newRow("a number in words") << "Under half of the target" << 30 << false;
        QTest::newRow("no number") << "Still too slow" << 50 << true;
        QTest::newRow("the verdict changed") << "Still too slow" << 4 << false;
    }

    void anEditedTitleNeverOutlivesWhatItSays()
    {
        QFETCH(QString, title);
        QFETCH(int, decode);
        QFETCH(bool, isKept);
        auto edit = composeDeck(makeReport({.results = {madeUpTrace({})}})).at(1).unedited;
        edit.text = title.toStdString();
        const auto choices = deckChoicesFromJson(toJson(DeckChoices{.titles = {{"verdict", edit}}}));
        const auto page =
            composeDeck(makeReport({.results = {madeUpTrace({.decode = decode})}, .deck = choices})).at(1);
        QCOMPARE(page.slide.figure.title == edit.text, isKept);
        CHECK_TEXT(page.staleTitle, isKept ? "" : edit.text);
    }

    void sectionsAreChosenAsTheyAlwaysWere()
    {
        auto report = makeReport({.results = {madeUpTrace({})}, .deck = {.dropped = {"frame"}}});
        report.sections = {"frame", "summary"};
        const auto slides = slidesOf(report);
        QCOMPARE(slides.size(), 4U);
        CHECK_CONTAINS(slides[0].figure.title, "target is missed");
        CHECK_TEXT(slides[2].figure.title, "The slowest line, app.py:23 in decode, takes 60.0 ms a frame");
    }

    void storedWorkspacesKeepTheRules()
    {
        for (const auto* folder : {"/resources/examples/driver-monitor", "/tests/data/format-1/workspace"}) {
            const auto workspace = loadWorkspace(std::string(NPUSCOPE_SOURCE) + folder);
            auto request = requestFor(workspace);
            for (const auto& file : filesUnder(workspace.runsFolder()))
                request.results.push_back(openResult(file));
            checkBriefDeck(makeReport(request));
            for (const auto& result : request.results)
                checkBriefDeck(makeReport({.results = {result}}));
        }
    }

    void theLandmarkModelsStoryIsItsActivation()
    {
        REQUIRE_SHARED_DATA();
        const Scratch runs;
        QCOMPARE(runCli({"estimate", faceModel("face_landmark_ptq"), faceModel("face_detection_ptq"), "--target",
                         "imx93", "--out", runs.path()})
                     .status,
                 0);
        Results results;
        for (const auto& file : filesUnder(runs.path())) {
            if (file.extension() == ".npus")
                results.push_back(openResult(file));
        }
        const auto report = briefReport({.results = results});
        checkBriefDeck(report);
        CHECK_CONTAINS(slidesOf(report).at(3).figure.title, "PRELU takes over half of face_landmark_ptq");
        const auto plan = story::planFor(story::scopeOf(report));
        CHECK_TEXT(plan.steps.at(0).action, "Cut the cost of PRELU in face_landmark_ptq");
        CHECK_CONTAINS(story::textOn(pageOf(report, "plan")), "Needs retraining.");
        QVERIFY(plan.gain().orZero() < (results.at(0)->headlineTime() + results.at(1)->headlineTime()).orZero());
        CHECK_CONTAINS(story::textOn(pageOf(report, "plan")), "Measure the models on a board");
        CHECK_CONTAINS(pageOf(report, "plan").figure.subtitle, "Each is for one inference of its own model.");

        // A time from the CPU beside it does not change which model is opened.
        results.push_back(timedOn("Laptop", {.name = "face_landmark_ptq"}));
        CHECK_CONTAINS(slidesOf(briefReport({.results = results})).at(3).figure.title, "of face_landmark_ptq");
    }

    void numbersTakeTheirArticle()
    {
        for (const auto* text : {"an 8.30", "an 83.6", "an 11.0", "an 18.2", "an 800", "a 110", "a 1.80", "a 0.80"})
            CHECK_TEXT(withArticle(std::string(words(text)[1])), text);
        CHECK_TEXT(story::plainSentences("It is slow. Pass --clock-hz. See the Layers view."), "It is slow.");
    }
};

QTEST_GUILESS_MAIN(TestStory)
#include "tst_story.moc"
