#include "core/figures/frame_figure.h"
#include "core/figures/latency_figures.h"
#include "core/figures/layers_figure.h"
#include "core/figures/tables.h"
#include "core/session/open_path.h"
#include "core/store/workspace.h"
#include "core/writers/office/colours.h"
#include "core/writers/office/master.h"
#include "core/writers/office/pptx.h"
#include "core/writers/office/xlsx.h"
#include "tests/support/support.h"
#include "ui/charts/deck_export.h"

#include <QBuffer>
#include <QImage>
#include <QScopeGuard>

#include <fmt/format.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

constexpr auto python = NPUSCOPE_DEPS "/python/bin/python";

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
std::string factsOf(const std::string& name, const std::string& bytes, const std::string& option = {})
{
    const Scratch scratch;
    const auto outcome =
        runProgram({python, NPUSCOPE_SOURCE "/tests/support/read_office.py", scratch.write(name, bytes), option});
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

/// `traits` are those of write_template.py.
Path madeTemplate(const Path& file, std::string_view traits)
{
    std::vector<std::string> command{python, NPUSCOPE_SOURCE "/tests/support/write_template.py", file};
    std::ranges::transform(words(traits), std::back_inserter(command), [](auto word) { return std::string(word); });
    if (const auto outcome = runProgram(command); outcome.status != 0)
        throw std::runtime_error(outcome.errors);
    return file;
}

/// A cover, and every kind of slide that needs no picture.
std::vector<Slide> slidesForTemplates()
{
    auto slides = everyKind("name");
    std::erase_if(slides, [](const Slide& slide) { return std::holds_alternative<Roofline>(slide.figure.chart); });
    slides.insert(slides.begin(), {{.title = "Cover", .subtitle = "Below", .footer = "Today"}, Cover{}, "Welcome"});
    return slides;
}

std::string factsInTemplate(const Path& file, const std::vector<Slide>& slides = slidesForTemplates())
{
    return factsOf("deck.pptx", writeDeck(slides, {.templateFile = file}), "--look");
}

double numberAfter(const std::string& facts, std::string_view marker)
{
    return parseNumber(words(after(facts, marker).value_or("none")).front()).value_or(NAN);
}

/// The built-in look as a template, after `change`.
std::string changedTemplate(const std::function<void(office::DeckTemplate&)>& change)
{
    auto deck = office::builtInTemplate(lightStyle());
    change(deck);
    return writePptx({}, lightStyle(), deck);
}

void replaceAll(std::string& text, const char* old, const char* now)
{
    text = QByteArray::fromStdString(text).replace(old, now).toStdString();
}

office::DeckTemplate templateFrom(const std::string& bytes)
{
    return office::readTemplate(bytes, "t.potx", [](const std::string& file) {
        const auto image = QImage::fromData(QByteArray::fromStdString(file));
        office::Thumbnail column{1, std::vector<std::uint32_t>(static_cast<std::size_t>(image.height()))};
        for (int y = 0; auto& pixel : column.pixels)
            pixel = image.pixel(0, y++);
        return column;
    });
}

std::string refusalOf(const std::string& bytes)
{
    try {
        templateFrom(bytes);
    } catch (const BadInput& failure) {
        return failure.problem().remedy.empty() ? "no remedy" : failure.problem().cause;
    }
    return "accepted";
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
        const auto facts = deckFacts(everyKind("start" + std::string(600, 'w') + "end"));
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
        // The column of tensors' names needs a slide of its own.
        CHECK_CONTAINS(std::string_view{facts}, "title Layers (2 of 2)\nrow Layer[b]|Tensor[b]\n");
        QCOMPARE(countOf(facts, "slide_number"), 3);
    }

    void coversAndNotesAreReal()
    {
        const auto facts = factsOf("deck.pptx",
                                   writePptx({{{.title = "Faster", .subtitle = "One\nTwo", .footer = "Today"}, Cover{}},
                                              {{.title = "Bars", .chart = barsNamed("m", 20, false)}, {}, "A <b>\nB"}},
                                             lightStyle()),
                                   "--look");
        QVERIFY2(facts.starts_with("center_title Faster\nsubtitle One|Two\nfooter Today\ntitle Bars (1 of 2)"),
                 facts.c_str());
        QCOMPARE(countOf(facts, "notes A <b>|B"), 2);
        QCOMPARE(countOf(facts, "notes "), 2);
        CHECK_CONTAINS(std::string_view{facts}, "layout title\n");
    }

    void statementsFillTheirSlide()
    {
        std::vector<Slide> slides;
        for (std::size_t count = 1; count <= 6; ++count) {
            const std::vector<Statement> items(count, {"Lead", "Text", "from 1,234.5 ms to 1,000.5 ms in each frame"});
            slides.push_back({{}, Statements{{}, items}});
            slides.push_back({{}, Statements{{{"484 k before, 1.4 MB after", "label"}, {"2"}, {"3"}, {"4"}}, items}});
        }
        slides.push_back({{}, Statements{{{"45 FPS", "observed"}}}});
        const auto facts = factsOf("deck.pptx", writePptx(slides, lightStyle()), "--look");
        QCOMPARE(countOf(facts, "content down to 502"), 13);
        QVERIFY(!contains(facts, "…"));
    }

    void numbersAreNeverCut()
    {
        CHECK_TEXT(office::withoutStrayWords("3 ms or 4 msec (5 %) on 93"),
                   "3\u00A0ms or 4 msec (5\u00A0%) on\u00A093");
        for (int width = 30; width < 200; width += 3) {
            const auto text = office::fitted("from 1,234.56 to 7,890.12", {}, width);
            QCOMPARE(contains(text, "1,") || contains(text, "56"), contains(text, "1,234.56"));
            QCOMPARE(contains(text, "7") || contains(text, "12"), contains(text, "7,890.12"));
        }
        const std::string label = "484 k before and 1.4 MB after, which is 2.9 times as much as the baseline of last "
                                  "week had, and 12.5 % of all";
        const BarChart chart{{{std::string(60, 'w'), "", {{5}}, label}, {"b", "", {{1}}, "1 ms"}}};
        CHECK_CONTAINS(deckFacts({{{.title = "Bars", .chart = chart}}}), label);
    }

    void aTemplateGivesItsLookAndNoSlides_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("traits");
        QTest::newRow("light, 4:3") << "t.potx"
                                    << "linked";
        QTest::newRow("dark, 16:9") << "t.pptx"
                                    << "wide dark confidential";
    }

    void aTemplateGivesItsLookAndNoSlides()
    {
        QFETCH(QString, name);
        QFETCH(QString, traits);
        const Scratch scratch;
        const auto facts = factsInTemplate(madeTemplate(scratch / name.toStdString(), traits.toStdString()));
        CHECK_CONTAINS(std::string_view{facts}, traits.contains("wide") ? "size 960 x 540" : "size 720 x 540");
        CHECK_CONTAINS(std::string_view{facts}, "center_title Cover\nsubtitle Below");
        CHECK_CONTAINS(std::string_view{facts}, "notes Welcome");
        CHECK_CONTAINS(std::string_view{facts}, "theme colours accent");
        QCOMPARE(countOf(facts, "artwork Logo"), 1);
        QCOMPARE(countOf(facts, "layout "), 10);
        QCOMPARE(countOf(facts, "layout titleOnly"), 9);
        QCOMPARE(countOf(facts, "typefaces +mn-lt"), 10);
        QCOMPARE(countOf(facts, "slide_number"), 9);
        QCOMPARE(countOf(facts, "footer Vertraulich"), traits.contains("confidential") ? 10 : 0);
    }

    void titlesShrinkToTheirBox()
    {
        const Scratch scratch;
        const auto file = madeTemplate(scratch / "t.potx", "");
        const std::string title = "The application reaches 44.7 frames a second, which is 14.7 more than the target of "
                                  "30, once the drawing is moved to another thread";
        const auto facts = factsInTemplate(file, {{{.title = title}}});
        CHECK_CONTAINS(std::string_view{facts}, title);
        // The box is 90 points high, and the title takes three lines or more.
        QVERIFY(numberAfter(facts, "heading of ") <= 23 && numberAfter(facts, "heading of ") >= 14);
    }

    void coloursStayLegibleAndApart_data()
    {
        QTest::addColumn<QString>("traits");
        QTest::addColumn<bool>("isDark");
        QTest::addColumn<bool>("hasPanel");
        QTest::newRow("light") << "" << false << false;
        QTest::newRow("dark") << "dark" << true << false;
        QTest::newRow("dark picture") << "picture" << true << false;
        QTest::newRow("the NPU's blue") << "blue" << false << true;
        QTest::newRow("dark to light") << "gradient dark" << true << true;
    }

    void coloursStayLegibleAndApart()
    {
        QFETCH(QString, traits);
        QFETCH(bool, isDark);
        QFETCH(bool, hasPanel);
        const Scratch scratch;
        const auto deck = templateFrom(readFile(madeTemplate(scratch / "t.potx", traits.toStdString())));
        auto style = lightStyle();
        style.colourOf = [theme = isDark ? Theme::dark() : Theme::light()](Meaning meaning) {
            return theme.colourOf(meaning).rgb() & office::white;
        };
        const auto own = style.colourOf;
        style = office::restyled(style, deck.look.value_or(office::ContentLook{}));
        QCOMPARE(office::isDarkColour(style.background), isDark);
        QCOMPARE(deck.content.panel.has_value(), hasPanel);
        QVERIFY(office::contrastOf(style.text, style.background) >= 7);
        QVERIFY(office::contrastOf(style.muted, style.background) >= 4.5);
        if (traits == "picture")
            QVERIFY(deck.content.title.colour == office::Colour(office::white));
        if (traits.isEmpty())
            QCOMPARE(style.colourOf(Meaning::Npu), 0x7A1FA2U);
        for (const auto meaning : {Meaning::Cpu, Meaning::Gpu, Meaning::Stage, Meaning::Remainder, Meaning::Capture,
                                   Meaning::Preprocessing, Meaning::Drawing, Meaning::Faster, Meaning::Slower}) {
            QVERIFY(office::contrastOf(style.colourOf(meaning), style.background) >= 1.5);
            const double before = office::distanceOf(own(meaning), own(Meaning::Npu));
            QVERIFY(office::distanceOf(style.colourOf(meaning), style.colourOf(Meaning::Npu))
                    >= std::min(before, 11.0));
        }
    }

    void libreOfficeTemplatesAreUsed()
    {
        const Scratch scratch;
        const auto convert = [&](const std::string& format, const Path& file) {
            return runProgram({"soffice", "-env:UserInstallation=file://" + (scratch / "profile").string(),
                               "--headless", "--convert-to", format, "--outdir", scratch.path(), file})
                .status;
        };
        QCOMPARE(convert("potx", madeTemplate(scratch / "t.pptx", "wide picture dark")), 0);
        const auto bytes = writeDeck(slidesForTemplates(), {.templateFile = scratch / "t.potx"});
        const auto facts = factsOf("deck.pptx", bytes, "--look");
        QCOMPARE(countOf(facts, "layout "), 10);
        QCOMPARE(countOf(facts, "artwork Logo"), 1);
        QCOMPARE(convert("pdf", scratch.write("deck.pptx", bytes)), 0);
        const auto text = runProgram({"pdftotext", scratch / "deck.pdf", "-"}).output;
        QCOMPARE(std::ranges::count(text, '\f'), 10);
        CHECK_CONTAINS(std::string_view{text}, "Cover");
    }

    void aLibreOfficeMasterOverrulesItsLayouts()
    {
        const auto titleTop = [](bool hasStyles) {
            const auto bytes = changedTemplate([&](office::DeckTemplate& deck) {
                if (!hasStyles)
                    replaceAll(deck.parts.front().bytes, "p:txStyles", "p:extLst");
            });
            return templateFrom(bytes).cover.title.box.y;
        };
        QCOMPARE(titleTop(true), 100);
        QCOMPARE(titleTop(false), 20);
    }

    void unusableTemplatesAreRefused()
    {
        using namespace std::string_literals;
        using office::DeckTemplate;
        const auto sound = changedTemplate([](DeckTemplate&) {});
        const auto replacing = [](const char* old, const char* now) {
            return changedTemplate([&](DeckTemplate& deck) {
                for (auto& part : deck.parts)
                    replaceAll(part.bytes, old, now);
            });
        };
        const std::vector<std::pair<std::string, std::string>> cases{
            {sound, "accepted"},
            {"", "no PowerPoint file"},
            {"Notes", "no PowerPoint file"},
            {sound.substr(0, sound.size() / 2), "cut short"},
            {"\xD0\xCF\x11\xE0", "old binary format"},
            {"\xD0\xCF\x11\xE0 E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0"s, "encrypted"},
            {writeXlsx({{"Sheet"}}), "no presentation"},
            {office::packaged({{"mimetype", "text/plain", "odp"}}), "OpenDocument"},
            {office::packaged({{"p.xml", "application/vnd.ms-powerpoint.template.macroEnabled.main+xml"}}), "macros"},
            {changedTemplate([](DeckTemplate& deck) { deck.parts.pop_back(); }), "theme1.xml is missing"},
            {changedTemplate([](DeckTemplate& deck) { deck.width = 0; }), "impossible size"},
            {changedTemplate([](DeckTemplate& deck) { deck.parts[1].bytes.append(50 << 20, ' '); }), "unpacks to more"},
            {replacing("</p:sldLayout>", ""), "not sound XML"},
            {replacing("<p:sldMaster ", "<!DOCTYPE a [<!ENTITY b 'c'>]><p:sldMaster "), "not sound XML"},
            {replacing("itle\"/></p:nvPr>", "x\"/></p:nvPr>"), "none of its layouts"}};
        for (const auto& [bytes, cause] : cases)
            CHECK_CONTAINS(refusalOf(bytes), cause);
    }

    void theCommandLineTakesATemplate()
    {
        const Scratch scratch;
        const auto report = [&](const std::string& format, const Path& file) {
            return runCli({"report", Path(NPUSCOPE_SOURCE) / "resources/examples/driver-monitor", "--format", format,
                           "-o", scratch / "out", "--template", file});
        };
        const auto file = madeTemplate(scratch / "t.potx", "dark");
        CHECK_CONTAINS(report("pdf", file).errors, "Only --format pptx can use --template");
        CHECK_CONTAINS(report("pptx", scratch.write("a.potx", "text")).errors, "a.potx cannot be used as a template");
        QVERIFY(!std::filesystem::exists(scratch / "out"));
        QCOMPARE(report("pptx", file).status, 0);
        CHECK_CONTAINS(factsOf("deck.pptx", readFile(scratch / "out"), "--look"), "size 720 x 540");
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
