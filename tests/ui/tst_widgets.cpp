#include "tests/support/support.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/flame_view.h"
#include "ui/widgets/table_model.h"

#include <QAbstractItemModelTester>
#include <QTextDocumentFragment>

using namespace npuscope;

namespace {

/// model [0,100): conv1 [0,40) [conv1/op [0,30)], pool [40,50), conv2 [50,100)
Figure smallFlame()
{
    auto chart = std::make_shared<FlameChart>();
    chart->rows = {{{0, 100, 0}}, {{0, 40, 1}, {40, 50, 2}, {50, 100, 3}}, {{0, 30, 4}}};
    for (const auto* label : {"model", "conv1", "pool", "Conv2", "conv1/op"})
        chart->items.push_back({.label = label});
    return {.title = "t", .chart = std::move(chart)};
}

struct Flame {
    FlameView view;

    Flame()
    {
        view.resize(800, 400);
        view.setFigure(smallFlame());
        view.grab();
    }

    QPoint centreOf(SpanPlace place) const { return view.rectOf(place).center().toPoint(); }
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) { QTest::keyClick(&view, key, modifiers); }
    Interval shown() const { return view.navigator().view(); }

    std::string selected() const
    {
        const auto& navigator = view.navigator();
        return navigator.selection() ? navigator.chart().items[navigator.span(*navigator.selection()).item].label : "";
    }

    void drag(Qt::MouseButton button, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::mousePress(&view, button, modifiers, from);
        QMouseEvent move(QEvent::MouseMove, to, to, Qt::NoButton, button, modifiers);
        QCoreApplication::sendEvent(&view, &move);
        QTest::mouseRelease(&view, button, modifiers, to);
    }
};

} // namespace

class TestWidgets : public QObject {
    Q_OBJECT

private slots:
    void narrowSpansFoldWithoutLosingAny()
    {
        std::vector<FlameSpan> row;
        row.reserve(100'001);
        for (int index = 0; index < 100'000; ++index)
            row.push_back({index * 0.001, (index + 1) * 0.001, 0});
        row.push_back({100, 200, 1});
        const auto blocks = flameBlocks(row, {0, 200}, 1000);
        std::size_t next = 0;
        for (const auto& block : blocks)
            QCOMPARE(std::exchange(next, block.first + block.count), block.first);
        QCOMPARE(next, row.size());
        QVERIFY(blocks.size() < 200);
        QVERIFY(blocks.back().count == 1 && blocks.back().left == 500 && blocks.back().right == 1000);
    }

    void keysZoomAndPanWithinTheChart()
    {
        Flame flame;
        flame.press(Qt::Key_W);
        CHECK_NEAR(flame.shown().length(), 100 / 1.4, 1e-9);
        for (int step = 0; step < 9; ++step)
            flame.press(Qt::Key_D);
        CHECK_NEAR(flame.shown().end, 100, 1e-9);
        flame.press(Qt::Key_A);
        QVERIFY(flame.shown().end < 95);
        flame.press(Qt::Key_Minus);
        QVERIFY(!flame.view.navigator().isZoomed());
        flame.press(Qt::Key_Plus);
        flame.press(Qt::Key_0);
        QVERIFY(flame.shown() == (Interval{0, 100}));
    }

    void clicksSelectAndZoomWithHistory()
    {
        Flame flame;
        QTest::mouseClick(&flame.view, Qt::LeftButton, {}, flame.centreOf({1, 1}));
        CHECK_TEXT(flame.selected(), "pool");
        flame.press(Qt::Key_Comma);
        flame.press(Qt::Key_Down);
        CHECK_TEXT(flame.selected(), "conv1/op");
        QCOMPARE(flame.view.navigator().trail().size(), 3U);
        flame.press(Qt::Key_F);
        QVERIFY(flame.shown() == (Interval{0, 30}));
        flame.press(Qt::Key_Left, Qt::AltModifier);
        QTest::mouseDClick(&flame.view, Qt::LeftButton, {}, flame.centreOf({1, 2}));
        QVERIFY(flame.shown() == (Interval{50, 100}));
        QTest::mouseClick(&flame.view, Qt::BackButton);
        QVERIFY(flame.shown() == (Interval{0, 100}));
        QTest::mouseClick(&flame.view, Qt::ForwardButton);
        flame.press(Qt::Key_Escape);
        QVERIFY(flame.selected().empty() && flame.view.navigator().isZoomed());
        flame.press(Qt::Key_Escape);
        QVERIFY(!flame.view.navigator().isZoomed());
    }

    void draggingMarksARangeOrPans()
    {
        Flame flame;
        const auto from = flame.centreOf({1, 0});
        const auto to = flame.centreOf({1, 1});
        flame.drag(Qt::LeftButton, from, to);
        flame.press(Qt::Key_F);
        CHECK_NEAR(flame.shown().start, 20, 0.3);
        CHECK_NEAR(flame.shown().end, 45, 0.3);
        flame.drag(Qt::RightButton, to, from);
        CHECK_NEAR(flame.shown().start, 20 + 25 * 0.25, 0.4);
        flame.drag(Qt::LeftButton, from, to, Qt::ShiftModifier);
        CHECK_NEAR(flame.shown().start, 20, 0.4);
    }

    void theWheelZoomsAboutTheCursor()
    {
        Flame flame;
        const QPointF cursor = flame.centreOf({1, 1});
        QWheelEvent wheel(cursor, cursor, {}, {0, 480}, Qt::NoButton, Qt::ControlModifier, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&flame.view, &wheel);
        QVERIFY(flame.shown().length() < 30);
        CHECK_NEAR(flame.centreOf({1, 1}).x(), cursor.x(), 4);
    }

    void searchCountsNestedMatchesOnce()
    {
        Flame flame;
        flame.view.navigate([](FlameNavigator& navigator) {
            QVERIFY(!navigator.search("(", true));
            QVERIFY(navigator.search("CONV", false));
        });
        QCOMPARE(flame.view.navigator().matchCount(), 3U);
        CHECK_NEAR(flame.view.navigator().matchedShare(), 0.9, 1e-9);
        flame.press(Qt::Key_Return);
        CHECK_TEXT(flame.selected(), "conv1");
        flame.press(Qt::Key_Return, Qt::ShiftModifier);
        CHECK_TEXT(flame.selected(), "Conv2");
    }

    void tablesSortByNumberWithGapsLast()
    {
        TableModel model;
        const QAbstractItemModelTester tester(&model);
        const auto row = [](const char* name, std::optional<double> number) {
            return Row{name, {textCell(name), {"", number}}};
        };
        Table table{{{"Name"}, {"Time", "ms", "", true}}, {row("a", 10), row("b", std::nullopt), row("c", 9)}};
        const auto order = [&] {
            std::string keys;
            for (const auto& shown : model.table().rows)
                keys += shown.key;
            return keys;
        };
        model.setTable(table);
        model.sort(1, Qt::AscendingOrder);
        CHECK_TEXT(order(), "cab");
        model.sort(1, Qt::DescendingOrder);
        table.rows.push_back(row("d", 100));
        model.setTable(table);
        CHECK_TEXT(order(), "dacb");
    }

    void tooltipsKeepMarkupAsText()
    {
        QCOMPARE(QTextDocumentFragment::fromHtml(plainTooltip("<b>&amp; %1 %2")).toPlainText(), "<b>&amp; %1 %2");
    }
};

QTEST_MAIN(TestWidgets)
#include "tst_widgets.moc"
