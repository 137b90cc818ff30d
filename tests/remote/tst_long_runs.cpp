#include "core/analysis/statistics.h"
#include "core/session/run_file.h"
#include "core/text/shell_words.h"
#include "remote/jobs/trace_job.h"
#include "tests/support/rig.h"

#include <random>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Oldest first.
std::vector<Run> runsIn(const Path& folder)
{
    std::vector<Run> runs;
    std::ranges::transform(filesUnder(folder), std::back_inserter(runs), readRunFile);
    std::ranges::sort(runs, {}, &Run::started);
    return runs;
}

void checkRunsPointToEachOther(const std::vector<Run>& runs)
{
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const auto result = analyse(runs[index]);
        QVERIFY2(result->status == RunStatus::Complete, findingIds(*result).c_str());
        QCOMPARE(result->finding("run-continued"sv) != nullptr, index > 0);
        QCOMPARE(result->finding("run-full"sv) != nullptr, index + 1 < runs.size());
    }
}

} // namespace

/// Recordings that are left running.
class TestLongRuns : public QObject {
    Q_OBJECT

private slots:
    void aFullRunCarriesOnInANewFile()
    {
        Rig rig;
        rig.settings.untilStopped = true;
        rig.context.samplesInOneFile = 300;
        std::stop_source stop;
        rig.context.stop = stop.get_token();
        std::set<Path> files;
        rig.context.onResult = [&](const ResultPtr& result, const Path& file) {
            files.insert(file);
            if (files.size() == 3 && result->headlineTime())
                stop.request_stop();
        };
        const auto results = rig.measure({compiledSample()});
        const auto runs = runsIn(rig.out.path());
        QVERIFY(runs.size() >= 3);
        QCOMPARE(results.size(), runs.size());
        checkRunsPointToEachOther(runs);
        for (const auto& run : runs) {
            // Each file stands alone, with the counts and layers that were measured before the first.
            const auto result = analyse(run);
            QVERIFY(numberOf(result->metrics, "samples") <= 300);
            QCOMPARE(numberOf(result->metrics, "npu_total_cycles"), numberOf(results[0]->metrics, "npu_total_cycles"));
            QCOMPARE(result->layers.size(), results[0]->layers.size());
        }
        QVERIFY(results[0]->layers.size() > 10);
    }

    void noSampleIsLostBetweenFiles()
    {
        Rig rig;
        rig.settings = {.runs = 1000, .warmup = 1, .passes = {PassKind::Latency}};
        rig.context.samplesInOneFile = 300;
        rig.measure({compiledSample()});
        std::size_t samples = 0;
        for (const auto& run : runsIn(rig.out.path()))
            samples += run.latency.count();
        QCOMPARE(samples, 1000U);
        QVERIFY(filesUnder(rig.out.path()).size() >= 4);
    }

    void aFullTraceCarriesOnInANewFile()
    {
        Rig rig;
        rig.context.samplesInOneFile = 200;
        writeFile(rig.board.home() / "app.py", R"(import npuscope, time
for _ in range(250):
    with npuscope.stage("work"):
        time.sleep(0.004)
    npuscope.frame()
)");
        Launch launch{.seconds = 0};
        launch.interpreter = shellQuoted(NPUSCOPE_DEPS "/python/bin/python");
        launch.text = "app.py";
        auto board = rig.connect();
        QCOMPARE(trace(board, {launch, rig.out.path()}, rig.context).exitStatus, 0);
        const auto runs = runsIn(rig.out.path());
        QVERIFY(runs.size() >= 3);
        std::size_t workCalls = 0;
        for (const auto& run : runs) {
            workCalls += std::ranges::count_if(
                run.calls.calls, [&](const Call& call) { return run.calls.callees[call.callee].name == "work"; });
            QCOMPARE(run.calls.damagedLines, 0U);
            QVERIFY(run.calls.threadNames == runs[0].calls.threadNames);
        }
        QCOMPARE(workCalls, 250U);
        QCOMPARE(analyse(runs[1])->status, RunStatus::Complete);
        QVERIFY(analyse(runs[1])->finding("run-continued"sv) && analyse(runs[1])->finding("run-full"sv));
    }

    void liveFiguresAgreeWithTheFinalOnes()
    {
        std::minstd_rand random(7);
        std::lognormal_distribution<double> spread(0, 0.3);
        std::vector<double> times(123'457);
        Json::Array samples;
        for (auto& time : times) {
            time = &time == &times[77'777] ? 90 : std::round(2e6 * spread(random)) / 1e6;
            samples.emplace_back(std::llround(time * 1e6));
        }
        const auto run = fold({runHeader("net", RunSource::Board, "board"), Event("pass", {{"kind", "latency"}}),
                               Event("samples", {{"ns", samples}})});
        const auto live = analyse(run, true);
        const auto whole = analyse(run);
        for (const auto& result : {live, whole}) {
            const auto& [series, start, width, bins, outliers, medians, pace] = result->latency;
            CHECK_NEAR(numberOf(result->metrics, "wall_time_mean"), mean(times), 1e-9);
            CHECK_NEAR(numberOf(result->metrics, "wall_time_stddev"), standardDeviation(times), 1e-9);
            QCOMPARE(std::accumulate(bins.begin(), bins.end(), static_cast<double>(outliers)), 123'457.0);
            QVERIFY(series.size() <= 800 && std::ranges::is_sorted(series, {}, &Point::x));
            QCOMPARE(std::ranges::max(series, {}, &Point::y).x, 77'778.0);
        }
        for (const auto& [name, fraction] : {std::pair{"wall_time_p50", 0.5}, {"wall_time_p95", 0.95}}) {
            QCOMPARE(numberOf(whole->metrics, name), quantile(times, fraction));
            CHECK_NEAR(numberOf(live->metrics, name) / quantile(times, fraction), 1, 0.001);
        }
    }
};

QTEST_GUILESS_MAIN(TestLongRuns)
#include "tst_long_runs.moc"
