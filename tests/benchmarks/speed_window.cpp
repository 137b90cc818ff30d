#include "core/analysis/statistics.h"
#include "core/session/run_file.h"
#include "tests/benchmarks/speed.h"
#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/figure_view.h"

#include <fmt/format.h>

#include <random>

namespace npuscope::test {
namespace {

double monotonicMilliseconds()
{
    return millisecondsSince({});
}

/// Notes when each new count of samples has been painted.
class PaintLog : public QObject {
public:
    std::vector<Point> paints;

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() == QEvent::Paint) {
            auto count = static_cast<FigureView*>(watched)->figure().subtitle;
            std::erase(count, ',');
            QTimer::singleShot(0, this, [this, shown = parseNumber(count.substr(0, count.find(' '))).value_or(0)] {
                paints.push_back({monotonicMilliseconds(), shown});
            });
        }
        return false;
    }
};

/// For each `samples` event of a local run, when the agent sent it and how many samples there were by then.
std::vector<Point> departuresOf(const Path& runFile)
{
    EventDecoder decoder;
    decoder.feed(readFile(runFile));
    std::vector<Point> departures;
    double count = 0;
    while (const auto event = decoder.next()) {
        if (event->type == "samples")
            departures.push_back({(*event)["sent_ns"].number().value() / 1e6,
                                  count += static_cast<double>((*event)["ns"].items().size())});
    }
    return departures;
}

Path writeLongRun(const Path& folder, int samples)
{
    std::vector events{runHeader("long", RunSource::Board, "b"), Event("pass", {{"kind", "latency"}})};
    std::minstd_rand random;
    for (int written = 0; written < samples; written += 200) {
        Json::Array times(200);
        std::ranges::generate(times, [&] { return 90'000 + random() % 20'000; });
        events.emplace_back("samples", Json::Object{{"ns", std::move(times)}});
    }
    return writeRunFile(folder, events);
}

/// Until the window has painted a result for each of 20 models.
double timeWorkspace(const std::string& runBytes, int runs)
{
    const Scratch workspace;
    const auto body = runBytes.substr(runBytes.find('\n') + 1);
    for (int index = 0; index < runs; ++index)
        workspace.write(fmt::format("runs/{}.npus", index),
                        encode(runHeader(fmt::format("model {}", index % 20), RunSource::Board, "b")) + body);
    const auto start = BenchClock::now();
    WindowDriver user(workspace.path());
    user.waitFor("the table",
                 [&] { return user.window.findChild<TableView*>("Models table")->table().rows.size() == 20; });
    user.window.repaint();
    return millisecondsSince(start);
}

} // namespace

void benchLiveWindow()
{
    if (!hasSharedData())
        return;
    const Scratch workspace;
    WindowDriver user(workspace.path());
    auto& library = user.window.workbench().library();
    user.drop({sharedFile("data/formats/models/hello_world_int8.tflite")});
    library.edit([](Workspace& edited) {
        edited.settings = {.untilStopped = true, .rate = 10'000, .passes = {PassKind::Latency}};
    });
    user.click("Run");
    user.waitFor("samples", [&] {
        return library.selectedResult() && library.selectedResult()->metrics["samples"sv].orZero() > 2000;
    });

    PaintLog log;
    user.find<FigureView>("Samples")->installEventFilter(&log);
    std::vector<double> gaps;
    QTimer pulse;
    pulse.setTimerType(Qt::PreciseTimer);
    pulse.callOnTimeout([&, last = BenchClock::now()]() mutable {
        gaps.push_back(millisecondsSince(std::exchange(last, BenchClock::now())) - 1);
    });
    pulse.start(1);
    const double start = monotonicMilliseconds();
    QEventLoop loop;
    QTimer::singleShot(8000, &loop, &QEventLoop::quit);
    loop.exec();
    pulse.stop();
    const auto paints = log.paints;
    user.click("Stop");
    user.settle();

    std::vector<double> delays;
    for (const auto& [sent, count] : departuresOf(library.fileOf(library.selectedResult()->id))) {
        if (const auto paint = std::ranges::lower_bound(paints, count, {}, &Point::y);
            sent > start && paint != paints.end())
            delays.push_back(paint->x - sent);
    }
    const double rate = 1000 * (paints.back().y - paints.front().y) / (paints.back().x - paints.front().x);
    printFigure(fmt::format("Agent to pixel, at {:.0f} samples a second", rate),
                fmt::format("median {:.0f} ms, worst {:.0f} ms", median(delays), std::ranges::max(delays)), "",
                "under 100 ms", std::ranges::max(delays) < 100);
    printFigure("Longest stall of the window meanwhile", fmt::format("{:.1f} ms", std::ranges::max(gaps)), "", "16 ms",
                std::ranges::max(gaps) <= 16);
}

void benchOpening()
{
    Rig rig;
    const auto timeRun = [&](int samples) {
        return medianTime([file = writeLongRun(rig.out / "long", samples)] {
            if (const auto outcome = runCli({"report", file}); outcome.status != 0)
                throw std::runtime_error(outcome.errors);
        });
    };
    const auto print = [](const char* what, double large, double small) {
        printFigure(what, fmt::format("{:.0f} ms", large), fmt::format("a tenth of it: {:.0f} ms", small),
                    "0.5 s, linear", large < 500 && large <= 10 * small);
    };
    print("Report on a run of 1 million samples", timeRun(1'000'000), timeRun(100'000));

    Path measured;
    rig.context.onResult = [&](const ResultPtr&, const Path& file) { measured = file; };
    rig.settings = {};
    rig.measureOne(compiledSample());
    const auto bytes = readFile(measured);
    print("Open a workspace of 1,000 runs of 20 models", timeWorkspace(bytes, 1000), timeWorkspace(bytes, 100));

    const double startUp = medianTime([&] {
        runProgram({NPUSCOPE_PROGRAMS "/npuscope", "--example", "--screenshot",
                    "overview=" + (rig.out / "start.png").string()});
    });
    printFigure("Start, show the example, save a screenshot and exit", fmt::format("{:.0f} ms", startUp), "", "0.5 s",
                startUp < 500);
}

} // namespace npuscope::test
