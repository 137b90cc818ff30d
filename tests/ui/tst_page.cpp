#include "core/figures/graph_figure.h"
#include "core/figures/tables.h"
#include "core/session/make_report.h"
#include "core/writers/deck.h"
#include "core/writers/html/page_content.h"
#include "tests/support/window_driver.h"
#include "tests/ui/browser.h"
#include "tests/ui/many_models.h"
#include "tests/ui/sample_slides.h"
#include "ui/charts/report_export.h"

#include <algorithm>

using namespace npuscope;
using namespace npuscope::test;

namespace {

constexpr int phoneWidth = 360;

/// What is wrong with the page's layout: text under 12 pixels, or a page or a label that is wider than its room.
constexpr auto layoutFaults = R"js((() => {
    const faults = new Set();
    const root = document.documentElement;
    if (root.scrollWidth > root.clientWidth || visualViewport.scale < 1) faults.add('the page scrolls sideways');
    for (const element of document.querySelectorAll('body *:not(script, svg *)')) {
        const hasText = [...element.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim());
        if (!hasText || !element.checkVisibility()) continue;
        if (parseFloat(getComputedStyle(element).fontSize) < 12) faults.add('tiny: ' + element.textContent);
        const room = element.closest('.box, article');
        if (room && !element.closest('.scroller, .bar')
            && element.getBoundingClientRect().right > room.getBoundingClientRect().right + 0.5)
            faults.add('cut: ' + element.textContent);
    }
    return [...faults].join('\n');
})())js";

std::string pageOfCards(std::vector<Slide> cards)
{
    return writePage(
        {.cover = {.title = "Cards"}, .chapters = {{.title = "All", .sections = {{.cards = std::move(cards)}}}}},
        pageStyleOf(Theme::light()));
}

} // namespace

class TestPage : public QObject {
    Q_OBJECT

    Scratch m_files;
    std::optional<Browser> m_browser;
    Path m_runs = m_files / "runs";
    Path m_page = m_files / "report.html";

    Browser& opened(const Path& page, int width = 1280)
    {
        auto& browser = m_browser ? *m_browser : m_browser.emplace();
        browser.open(page, width);
        return browser;
    }

private slots:
    /// The example application, traced on this computer, and Vela's estimates of its three models.
    void initTestCase()
    {
        const Path python = NPUSCOPE_DEPS "/python/bin/python";
        const auto traced = runCli({"trace", "--board", "local", "--out", m_runs, "--", python,
                                    Path(NPUSCOPE_SOURCE) / "resources/examples/face-app/app.py", "--models",
                                    NPUSCOPE_SAMPLES, "--frames", "40"});
        QVERIFY2(traced.status == 0, traced.errors.c_str());
        QCOMPARE(runCli({"estimate", sampleModel("face_detector"), sampleModel("face_landmarks"),
                         sampleModel("iris_landmarks"), "--out", m_runs})
                     .status,
                 0);
        QCOMPARE(runCli({"report", m_runs, "--format", "html", "-o", m_page}).status, 0);
    }

    void cleanupTestCase() { m_browser.reset(); }

    void itIsOneSmallFileThatLoadsNothing()
    {
        QVERIFY(std::filesystem::file_size(m_page) < 2'000'000);
        for (const int width : {1280, phoneWidth}) {
            auto& browser = opened(m_page, width);
            browser.snapshot("page-" + std::to_string(width));
            CHECK_TEXT(joined(browser.texts("nav a"), ", "),
                       "Summary, Frame, Functions, Models, Inside the models, Findings");
            CHECK_TEXT(browser.evaluate(layoutFaults).text(), "");
            browser.click("nav a", "Findings");
            CHECK_TEXT(browser.evaluate("document.querySelector(':target h2').textContent").text(), "Findings");
            CHECK_TEXT(joined(browser.requests, " "), Browser::addressOf(m_page));
            CHECK_TEXT(browser.complaints, "");
        }
    }

    void theStoryComesFirstAndTheNumbersAreTheWindows()
    {
        auto report = makeReport({.results = manyModels(3)});
        auto& browser = opened(m_files.write("three.html", writeReport(report, "html")));
        report.isBrief = true;
        std::vector<std::string> titles;
        for (const auto& slide : slidesOf(report)) {
            if (!std::holds_alternative<Cover>(slide.body))
                titles.push_back(slide.figure.title);
        }
        CHECK_TEXT(joined(browser.texts("section:first-child h3"), "\n"), joined(titles, "\n"));
        const auto cells = browser.texts("td");
        for (const auto& row : modelsTable(report.results, ColumnSet::Summary).rows) {
            for (const auto& cell : row.cells)
                QVERIFY2(!cell.number || std::ranges::count(cells, cell.text) > 0, cell.text.c_str());
        }
    }

    void aClickOnAHeadingSortsByValue()
    {
        Table table{.columns = {{"Model"}, {"Size", "", "", true}},
                    .rows = {{"", {{"net 10"}, {"900 kB", 9e5}}},
                             {"", {{"net 9"}, {"—"}}},
                             {"", {{"all"}, {"2.1 MB", 2.1e6}}, true},
                             {"", {{"net 2"}, {"1.2 MB", 1.2e6}}}}};
        auto& browser = opened(m_files.write("table.html", pageOfCards({{{}, table}})));
        const auto order = [&] { return joined(browser.texts("td:first-child"), ", "); };
        browser.click("th", "Size");
        CHECK_TEXT(order(), "net 2, net 10, net 9, all");
        browser.click("th", "Size");
        CHECK_TEXT(order(), "net 10, net 2, net 9, all");
        browser.click("th", "Model");
        CHECK_TEXT(order(), "net 2, net 9, net 10, all");
        CHECK_TEXT(browser.complaints, "");
    }

    void aFlameChartZoomsAndTooltipsGiveOrigins()
    {
        for (const int width : {1280, phoneWidth}) {
            auto& browser = opened(m_page, width);
            const double before = browser.widthOf(".box", "decode_boxes");
            QVERIFY(before < browser.widthOf(".flame") - 2);
            browser.click(".box", "decode_boxes");
            CHECK_NEAR(browser.widthOf(".box", "decode_boxes"), browser.widthOf(".flame"), 1);
            CHECK_CONTAINS(browser.texts("output").at(0), "decode_boxes: ");
            browser.click("button", "Show all");
            CHECK_NEAR(browser.widthOf(".box", "decode_boxes"), before, 0.1);

            browser.click("td.unmeasured");
            CHECK_CONTAINS(browser.texts("#tip").at(0), "(estimated");
            browser.click("h1");
            QVERIFY(browser.texts("#tip").empty());
            CHECK_TEXT(browser.complaints, "");
        }
    }

    void theGraphIsWholeAndZooms()
    {
        const auto report = makeReport({.results = manyModels(1)});
        const auto page = m_files.write("graph.html", writeReport(report, "html"));
        const auto figure = graphFigure(report.results[0]);
        for (const int width : {1280, phoneWidth}) {
            auto& browser = opened(page, width);
            const auto words = joined(browser.texts(".sheet text"), " ") + " ";
            for (const auto& item : std::get<std::shared_ptr<const GraphChart>>(figure.chart)->items)
                CHECK_CONTAINS(words, item.title.substr(0, item.title.find(' ') + 1));
            browser.click(".sheet g[data-tip*='CONV_2D'] text", "CONV_2D");
            CHECK_CONTAINS(browser.texts("#tip").at(0), "estimated");
            const double before = browser.widthOf(".sheet svg");
            browser.click(".graph button", "+");
            CHECK_NEAR(browser.widthOf(".sheet svg"), 1.25 * before, 1);
            browser.click(".graph button", "Fit");
            QVERIFY(browser.widthOf(".sheet svg") <= browser.widthOf(".sheet"));
            CHECK_TEXT(browser.complaints, "");
        }
    }

    void paperHasWhatIsFoldedAwayAndNoButtons()
    {
        auto& browser = opened(m_page);
        const auto folded = browser.texts("h3").size();
        const auto pdf = m_files.write("print.pdf", browser.print());
        if (const auto folder = qEnvironmentVariable("NPUSCOPE_SCREENSHOTS"); !folder.isEmpty())
            writeFile(Path(folder.toStdString()) / "page.pdf", readFile(pdf));
        const auto text = runProgram({"pdftotext", pdf, "-"}).output;
        QCOMPARE(QByteArray::fromStdString(text).count("Layers, heaviest first"), 3);
        QVERIFY(!contains(text, "Click or tap"));
        CHECK_CONTAINS(text, "decode_boxes");
        QCOMPARE(browser.texts("h3").size(), folded);
    }

    void namesStayText()
    {
        const std::string name = R"(</script></title><img src=x onerror="window.ran=1">'&amp;<!--)";
        auto result = *estimatedSample();
        result.name = result.target = name;
        for (auto& layer : result.layers)
            layer.name = layer.label = layer.type = name + "\xFF\x01";
        auto content = composePage(makeReport({.results = {std::make_shared<const Result>(result)}}));
        content.cover = {.title = name, .subtitle = name, .footer = name};
        const Figure captions{.title = name, .subtitle = name, .legend = {{name}}, .warning = name, .footer = name};
        std::vector<Slide> cards{{captions, Table{{{name, name, name}}, {{name, {{name, {}, {}, name}}}}}, name},
                                 {captions, Statements{{{name, name}}, {{name, name, name}}}},
                                 {{.chart = BarChart{{{name + "\n" + name, name, {{1, {}, false, name, name}}, name},
                                                      {name, name, {}, name}},
                                                     name,
                                                     false,
                                                     Marker{1, name}}}},
                                 {{.chart = ScatterChart{{{{1, 1}, name, name, {}, name}}, name, name}}},
                                 {{.chart = Histogram{0, 1, {1}, {}, name, name, {{1, name}}}}}};
        content.chapters.push_back({name, name, {{name, name, false, cards}}});
        auto& browser = opened(m_files.write("names.html", writePage(content, pageStyleOf(Theme::dark()))));
        CHECK_TEXT(browser.evaluate("document.title").text(), name);
        QCOMPARE(browser.evaluate("document.querySelectorAll('img, script, [onerror]').length").integer(), 1);
        browser.click(".box");
        CHECK_CONTAINS(browser.texts("#tip").at(0), name);
        CHECK_CONTAINS(joined(browser.texts("output"), " "), name);
        QVERIFY(browser.evaluate("window.ran === undefined && !document.images.length").flag());
        CHECK_TEXT(browser.complaints, "");
    }

    void thePolicyRefusesAnyOtherScriptOrFile()
    {
        m_files.write("other.css", "h1 { display: none }");
        auto& browser = opened(m_files.write(
            "changed.html",
            pageOfCards({}) + R"(<script>window.ran = 1</script><link rel="stylesheet" href="other.css">)"));
        QVERIFY(browser.evaluate("window.ran === undefined").flag());
        QCOMPARE(browser.texts("h1").size(), 1U);
        CHECK_CONTAINS(browser.complaints, "Content Security Policy");
    }

    void itCanBeReadWithoutItsScript()
    {
        auto page = readFile(m_page);
        page.erase(page.find("<script>"));
        auto& browser = opened(m_files.write("plain.html", page));
        QVERIFY(browser.widthOf(".box", "decode_boxes") > 1);
        QVERIFY(!browser.texts("td[title]").empty());
        QVERIFY(browser.texts(".tools").empty());
    }

    void everyKindOfChartFitsAPhone()
    {
        for (const auto& [count, length] : {std::pair(1, 0), {15, 200}}) {
            std::vector<Slide> cards;
            for (const auto& entry : Samples(count, length).slides())
                cards.push_back(entry.second);
            const auto page = m_files.write("kinds.html", pageOfCards(cards));
            for (const int width : {1280, phoneWidth}) {
                auto& browser = opened(page, width);
                browser.snapshot(fmt::format("kinds-{}-{}", count, width));
                QCOMPARE(browser.texts("article").size(), cards.size());
                CHECK_TEXT(browser.evaluate(layoutFaults).text(), "");
                CHECK_TEXT(browser.complaints, "");
            }
        }
    }

    void aHundredModelsAndAMillionSpansStaySmall()
    {
        const auto page = writeReport(makeReport({.results = manyModels(100)}), "html");
        QVERIFY2(page.size() < 2'000'000, std::to_string(page.size()).c_str());
        auto& browser = opened(m_files.write("hundred.html", page));
        const auto rows = browser.texts("tr").size();
        browser.click("button", "Show all 100 rows");
        QCOMPARE(browser.texts("tr").size(), rows + 88);

        constexpr int spans = 1'000'000;
        FlameChart chart{.rows = {{{0, spans}}, {}}, .items = {{.label = "layer"}}, .unit = "ms"};
        chart.rows[1].reserve(spans);
        for (int span = 0; span < spans; ++span)
            chart.rows[1].push_back({1.0 * span, span + 1.0});
        const auto flame = pageOfCards({{{.chart = std::make_shared<const FlameChart>(std::move(chart))}}});
        QVERIFY(flame.size() < 400'000);
        CHECK_CONTAINS(flame, " small parts");
    }

    void theWindowSavesIt()
    {
        WindowDriver user(m_files / "workspace");
        user.drop({m_runs});
        user.settle();
        user.chooseFromMenu("Export", "Save Report as Web Page…");
        user.chooseFile(m_files / "window.html");
        QTRY_VERIFY(std::filesystem::exists(m_files / "window.html"));
        auto& browser = opened(m_files / "window.html");
        QVERIFY(browser.widthOf(".box", "decode_boxes") > 1);
        CHECK_TEXT(browser.complaints, "");
    }
};

QTEST_MAIN(TestPage)
#include "tst_page.moc"
