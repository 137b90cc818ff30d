#include "core/analysis/statistics.h"
#include "tests/benchmarks/speed.h"
#include "tests/support/made_up_graphs.h"
#include "ui/charts/igraph_adapter.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/graph_view.h"

#include <fmt/format.h>

#include <QTest>
#include <QWheelEvent>

namespace npuscope::test {
namespace {

/// One call of the library for the whole graph, which gives neither sizes nor routes.
double plainSugiyamaTime(const GraphChart& chart)
{
    std::vector<int> ranks(chart.items.size());
    std::vector<std::pair<int, int>> edges;
    edges.reserve(chart.links.size());
    for (const auto& link : chart.links) {
        ranks[link.to] = std::max(ranks[link.to], ranks[link.from] + 1);
        edges.emplace_back(link.from, link.to);
    }
    const auto start = BenchClock::now();
    sugiyamaPositions(ranks, edges);
    return millisecondsSince(start);
}

void benchGraphLayout(std::size_t nodes, int hubReaders, double target)
{
    const auto figure = graphFigure(madeUpRun("net", blockNetwork(nodes, hubReaders)));
    const auto& chart = graphChartOf(figure);
    const double time = medianTime([&] { layOutGraph(chart, {}, 1900, 900); });
    printFigure(fmt::format("Lay out {} operators, unfolded{}", nodes,
                            hubReaders > 0 ? fmt::format(", one tensor feeding {}", hubReaders) : ""),
                fmt::format("{:.0f} ms", time),
                fmt::format("igraph alone, in one call: {:.0f} ms", plainSugiyamaTime(chart)),
                fmt::format("under {:g} s", target / 1000), time < target);
}

/// `isAfresh` has each frame painted from nothing.
std::vector<double> graphFrameTimes(GraphView& view, int frames, bool isAfresh)
{
    std::vector<double> times(frames);
    for (int frame = 0; frame < frames; ++frame) {
        QWheelEvent wheel({}, {}, {}, {frame % 200 < 100 ? 25 : -25, 0}, {}, {}, Qt::NoScrollPhase, false);
        const auto start = BenchClock::now();
        QCoreApplication::sendEvent(&view, &wheel);
        if (isAfresh)
            view.search({}, false);
        view.repaint();
        times[frame] = millisecondsSince(start);
    }
    return times;
}

void benchGraphView()
{
    applyTheme(ThemeChoice::Light);
    GraphView view;
    view.resize(1920, 1080);
    view.show();
    const auto settle = [&] { return QTest::qWaitFor([&] { return !view.isLayingOut(); }, 60'000); };
    const auto largest = madeUpRun("largest", blockNetwork(19'900));
    const auto start = BenchClock::now();
    view.setGraph(largest);
    const double call = millisecondsSince(start);
    const bool isShown = settle() && view.graphLayout();
    printFigure("Show the graph of 19,900 operators", fmt::format("the window waits {:.1f} ms", call),
                fmt::format("it is on show after {:.0f} ms", millisecondsSince(start)), "under 16 ms",
                isShown && call < 16);

    view.setGraph(madeUpRun("net", blockNetwork(5000)));
    const bool isReady = settle();
    view.setFolded(false);
    const bool isUnfolded = isReady && settle();
    const auto describe = [](std::vector<double> times) {
        return fmt::format("p50 {:.1f} ms, p95 {:.1f} ms", quantile(times, 0.5), quantile(times, 0.95));
    };
    auto times = graphFrameTimes(view, 600, false);
    printFigure("Pan a graph of 5,000 operators at 1920 x 1080, a frame", describe(times),
                "painted afresh: " + describe(graphFrameTimes(view, 60, true)), "p95 under 8 ms",
                isUnfolded && quantile(times, 0.95) < 8);
}

void benchGraph()
{
    benchGraphLayout(1000, 0, 300);
    benchGraphLayout(1000, 200, 300);
    benchGraphLayout(5000, 0, 2000);
    benchGraphLayout(5000, 300, 2000);
    benchGraphView();
}

const bool hasGraphPart = addBenchPart("graph", benchGraph);

} // namespace
} // namespace npuscope::test
