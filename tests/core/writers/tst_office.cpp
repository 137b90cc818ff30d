#include "core/figures/frame_figure.h"
#include "core/figures/latency_figures.h"
#include "core/figures/layers_figure.h"
#include "core/figures/tables.h"
#include "core/session/open_path.h"
#include "core/store/workspace.h"
#include "core/writers/office/pptx.h"
#include "core/writers/office/xlsx.h"
#include "tests/support/support.h"

#include <QBuffer>
#include <QImage>
#include <QScopeGuard>

#include <fmt/format.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

std::string plainPicture(const Figure&)
{
    QImage image(1920, 800, QImage::Format_Mono);
    image.fill(0);
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data().toStdString();
}

DeckStyle lightStyle()
{
    return {0xFFFFFF,
            0x1B2230,
            0x5C6878,
            0xE0E4EA,
            0x0A66C2,
            0x9A5B00,
            [](Meaning meaning) { return meaning == Meaning::Npu ? 0x0072B2U : 0xE69F00U; },
            plainPicture};
}

/// What read_office.py prints. Throws if it fails or finds a fault.
std::string factsOf(const std::string& name, const std::string& bytes)
{
    const Scratch scratch;
    const auto outcome = runProgram({NPUSCOPE_DEPS "/python/bin/python",
                                     NPUSCOPE_SOURCE "/tests/support/read_office.py", scratch.write(name, bytes)});
    if (outcome.status != 0 || contains(outcome.output, "FAULT"))
        throw std::runtime_error(outcome.errors + std::string(after(outcome.output, "FAULT").value_or("")));
    return outcome.output;
}

std::string deckFacts(const std::vector<Slide>& slides, const DeckStyle& style = lightStyle())
{
    return factsOf("deck.pptx", writePptx(slides, style));
}

std::ptrdiff_t countOf(const std::string& facts, std::string_view start)
{
    return std::ranges::count_if(lines(facts), [&](auto line) { return line.starts_with(start); });
}

std::vector<Slide> exampleSlides()
{
    const Path folder = NPUSCOPE_SOURCE "/resources/examples/driver-monitor";
    Results results;
    for (const auto& opened : openPaths({folder}).runs)
        results.push_back(analyse(opened.run));
    return {{frameFigure(analyseFrame(loadWorkspace(folder).frame.value_or(FrameDescription{}), results))},
            {modelsFigure(results)},
            {{.title = "Models"}, modelsTable(results, ColumnSet::Summary)}};
}

BarChart barsNamed(const std::string& name, int count, bool sideBySide)
{
    BarChart chart{.axisTitle = "ms", .sideBySide = sideBySide, .marker = Marker{3, name}};
    for (int row = 1; row <= count; ++row)
        chart.rows.push_back(
            {.label = name + std::to_string(row),
             .segments = {{1 + 0.1 * row, Meaning::Npu, false, "NPU"}, {0.5, Meaning::Cpu, true, "0.5"}},
             .endLabel = fmt::format("{:.1f} ms", 1.5 + 0.1 * row)});
    return chart;
}

std::shared_ptr<const FlameChart> flameNamed(const std::string& name, int spans)
{
    FlameChart chart{
        .rows = {{{0, 1.0 * spans, 0}}, {}}, .items = {{name}, {name, "", "", Meaning::Npu}}, .unit = "ms"};
    for (int span = 0; span < spans; ++span)
        chart.rows[1].push_back({1.0 * span, span + 1.0, 1});
    return std::make_shared<const FlameChart>(std::move(chart));
}

/// Ten slides, one of each kind, with `name` wherever there is text.
std::vector<Slide> everyKind(const std::string& name)
{
    const std::vector<Point> points{{1, 2.5}, {2, 3.5}, {3, 2.75}};
    const auto slideOf = [&](decltype(Figure::chart) chart, decltype(Slide::body) body = {}) {
        return Slide{{name, name, {{name, Meaning::Npu}}, std::move(chart), name, name}, std::move(body)};
    };
    return {
        slideOf(barsNamed(name, 1, false)),
        slideOf(LineChart{points, Meaning::Npu, name, name, {{2.75, name}}}),
        slideOf(SeriesChart{{{points, Meaning::Npu}, {{{0, 1}, {3, 2}}, Meaning::Cpu}}, name, name}),
        slideOf(Histogram{1, 0.5, {1, 7, 3}, Meaning::Npu, name, name, {{1.75, name}, {2.4, name}}}),
        slideOf(StripChart{{Meaning::Npu, Meaning::Cpu}, {{0, {5, 9}}, {1, {6, 900}}, {2, {5, 8}}}, 3, {33.3, name}}),
        slideOf(ScatterChart{{{{1, 70}, name}, {{2, 72}, name, "", Meaning::Npu}}, name, name}),
        slideOf(Roofline{}),
        slideOf(flameNamed(name, 20)),
        slideOf({}, Table{{{name}, {name, "ms", "", true}}, {{"", {textCell(name), {"1.5", 1.5}}}}}),
        slideOf({}, Statements{{{name, name}}, {{name, name, name}}})};
}

} // namespace

/// Decks and workbooks, as other programs read them.
class TestOffice : public QObject {
    Q_OBJECT

private slots:
    void cellsKeepTheirKind()
    {
        const Table table{{{"Model"}, {"Time", "ms", "", true}},
                          {{"", {textCell("=1+1"), {"1,234.50", 1234.501}}},
                           {"", {textCell("<r><b>&顔\x01\xff</r>"), {"—"}}},
                           {"", {textCell("007"), {"18.1 kB", 18120, Origin::Estimated}}},
                           {"", {textCell("a_x0041_"), {"+2.0*", 2}}, true}}};
        CHECK_TEXT(factsOf("book.xlsx", writeXlsx({{"Models", table}})),
                   "sheet Models frozen at A2\nA1 s Model[b]\nB1 s Time (ms)[b]\n"
                   "A2 s =1+1\nB2 n 1234.501 as #,##0.00\n"
                   "A3 s <r><b>&顔 \uFFFD</r>\nB3 s —\n"
                   "A4 s 007\nB4 n 18120 as #,##0.0,\" kB\"[i]\n"
                   "A5 s a_x0041_[b]\nB5 n 2 as +#,##0.0\"*\";-#,##0.0\"*\"[b]\n");
    }

    void sheetNamesAreLegalAndUnique()
    {
        const std::string name(40, 'n');
        const auto facts =
            factsOf("book.xlsx", writeXlsx({{"'a/b[1]'"}, {"A B 1"}, {""}, {name}, {name}, {"History"}}));
        for (const auto& expected : std::vector<std::string>{"a b 1", "A B 1 (2)", "Sheet", name.substr(0, 31),
                                                             name.substr(0, 27) + " (2)", "History (2)"})
            CHECK_CONTAINS(std::string_view{facts}, "sheet " + expected + " frozen");
    }

    void theTemporaryFolderIsLeftEmpty()
    {
        const Scratch scratch;
        const auto restore = qScopeGuard(
            [before = qgetenv("TMPDIR")] { before.isEmpty() ? qunsetenv("TMPDIR") : qputenv("TMPDIR", before); });
        qputenv("TMPDIR", scratch.path().c_str());
        QVERIFY(!writePptx(everyKind("name"), lightStyle()).empty());
        QVERIFY(std::filesystem::is_empty(scratch.path()));
        qputenv("TMPDIR", (scratch / "missing").c_str());
        CHECK_TEXT(failureCode([] { writeXlsx({}); }), "cannot-write");
    }

    void barsAreSeriesWithTheirLabels()
    {
        const BarChart chart{
            .rows = {{"Frame", "", {{6, Meaning::Npu, false, "Detector"}, {2, Meaning::Cpu, true}}, "8 ms"},
                     {"Host", "", {{2, Meaning::Cpu}}, "2 ms", 6},
                     {"Missing", "", {}, "not measured"}},
            .marker = Marker{5, "Budget"}};
        const auto facts = deckFacts(
            {{{"Title", "Below", {{"NPU", Meaning::Npu}, {"CPU", Meaning::Cpu}}, chart, "Careful", "Board"}}});
        CHECK_TEXT(facts,
                   "title Title\ntext Below\ntext NPU\ntext CPU\ntext Careful\n"
                   "chart BAR_STACKED\ncategories Frame|Host|Missing\n"
                   "series Start: 0 6 0\nseries NPU: 6 - -\nseries CPU: 2 2 -\nseries Label position: 0 0 0\n"
                   "label Detector\nlabel 8 ms\nlabel 2 ms\nlabel not measured\nhatched\n"
                   "text Budget\nfooter Board\nslide_number 1\n");
    }

    void anyNameStaysText()
    {
        const auto facts = deckFacts(everyKind("=1+1 <b>&\"顔\x01\xff\xed\xa0\x80"));
        QCOMPARE(countOf(facts, "title =1+1 <b>&\"顔 \uFFFD"), 10);
        QCOMPARE(countOf(facts, "chart "), 6);
        QCOMPARE(countOf(facts, "picture image/png"), 1);
        QCOMPARE(countOf(facts, "group "), 1);
        QCOMPARE(countOf(facts, "row =1+1"), 2);
    }

    void longNamesKeepBothEnds()
    {
        const auto facts = deckFacts(everyKind("start" + std::string(200, 'w') + "end"));
        for (const auto line : lines(facts)) {
            if (line.starts_with("title ") || line.starts_with("categories start") || line.starts_with("row "))
                QVERIFY2(contains(line, " start") && contains(line, "w…w") && contains(line, "wend"),
                         std::string(line).c_str());
        }
    }

    void manyRowsContinueOnFurtherSlides()
    {
        const auto facts = deckFacts({{{.title = "Stacked", .chart = barsNamed("m", 30, false)}},
                                      {{.title = "Beside", .chart = barsNamed("m", 30, true)}}});
        CHECK_CONTAINS(std::string_view{facts}, "title Stacked (2 of 2)");
        CHECK_CONTAINS(std::string_view{facts}, "|m15\n");
        CHECK_CONTAINS(std::string_view{facts}, "categories m16|");
        CHECK_CONTAINS(std::string_view{facts}, "chart BAR_CLUSTERED");
        QCOMPARE(countOf(facts, "label 0.5 · "), 30);
    }

    void tablesMarkTotalsAndEstimates()
    {
        const Table table{
            {{"Layer"}, {"Time", "ms", "", true}},
            {{"", {textCell("conv"), {"1.5", 1.5, Origin::Estimated}}}, {"", {textCell("All"), {"2.0", 2}}, true}}};
        CHECK_CONTAINS(deckFacts({{{.title = "Layers"}, table}}),
                       "row Layer[b]|Time[b] ms\nrow conv|1.5[i]\nrow All[b]|2.0[b]\n");
    }

    void chartsWithoutDataGiveValidSlides()
    {
        const auto facts =
            deckFacts({{{.chart = NoChart{"Measure first."}}},
                       {{.chart = BarChart{}}},
                       {{.chart = LineChart{}}},
                       {{.chart = SeriesChart{}}},
                       {{.chart = StripChart{}}},
                       {{.chart = Histogram{}}},
                       {{.chart = ScatterChart{}}},
                       {{.chart = flameNamed("", 0)}},
                       {{}, Table{}},
                       {{}, Statements{}},
                       {{.title = "Not a number", .chart = BarChart{{{"a", "", {{NAN}}}, {"b", "", {{HUGE_VAL}}}}}}}});
        CHECK_CONTAINS(std::string_view{facts}, "text Measure first.");
        QCOMPARE(countOf(facts, "slide_number"), 11);
    }

    void picturesReplaceChartsButNotTables()
    {
        auto style = lightStyle();
        style.prefersPictures = true;
        const auto facts = deckFacts(everyKind("name"), style);
        QCOMPARE(countOf(facts, "picture "), 8);
        QCOMPARE(countOf(facts, "chart "), 0);
        QCOMPARE(countOf(facts, "row "), 2);
        style.pictureOf = {};
        CHECK_TEXT(failureCode([&] { writePptx(everyKind("name"), style); }), "cannot-write");
    }

    void thinSpansAreMerged()
    {
        const auto facts = deckFacts({{{.title = "Flame", .chart = flameNamed("layer", 200000)}}});
        const auto shapes = parseCount(lines(after(facts, "group of ").value_or("0")).front()).value_or(0);
        QVERIFY(shapes > 50 && shapes < 450);
    }

    void layersAreShapes()
    {
        REQUIRE_SHARED_DATA();
        const auto result =
            openResult(sharedFile("data/formats/vela/arm-4.5.0/kws_ref_model_summary_Ethos_U65_High_End.csv"));
        const auto facts = deckFacts({{layersFigure(result)}, {{.title = "Layers"}, layersTable(*result, 12)}});
        QCOMPARE(countOf(facts, "group "), 1);
        CHECK_CONTAINS(std::string_view{facts}, "text kws_ref_model");
        QCOMPARE(countOf(facts, "slide_number"), 2);
    }

    void libreOfficeShowsTheExample()
    {
        const auto slides = exampleSlides();
        QCOMPARE(countOf(deckFacts(slides), "chart BAR_STACKED"), 2);
        const Scratch scratch;
        const auto converted = runProgram({"soffice", "-env:UserInstallation=file://" + (scratch / "profile").string(),
                                           "--headless", "--convert-to", "pdf", "--outdir", scratch.path(),
                                           scratch.write("deck.pptx", writePptx(slides, lightStyle()))});
        QVERIFY2(converted.status == 0, converted.errors.c_str());
        const auto text = runProgram({"pdftotext", "-layout", scratch / "deck.pdf", "-"}).output;
        for (const auto& slide : slides)
            CHECK_CONTAINS(std::string_view{text}, slide.figure.title);
        const auto& frame = std::get<BarChart>(slides[0].figure.chart);
        CHECK_CONTAINS(std::string_view{text}, frame.marker->label);
        for (const auto& row : frame.rows)
            CHECK_CONTAINS(std::string_view{text}, row.endLabel);
        for (const auto& cell : std::get<Table>(slides[2].body).rows[0].cells)
            CHECK_CONTAINS(std::string_view{text}, cell.text);
    }
};

QTEST_GUILESS_MAIN(TestOffice)
#include "tst_office.moc"
