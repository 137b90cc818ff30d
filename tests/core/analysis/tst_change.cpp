#include "core/analysis/compare/change.h"
#include "core/analysis/statistics.h"
#include "tests/support/support.h"

#include <map>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Each model's runs in one series of the recorded timings.
using RecordedRuns = std::map<std::string, std::vector<ProcessTimes>>;

RecordedRuns recordedRuns(const QString& series)
{
    const auto text = readFile(NPUSCOPE_SOURCE "/tests/data/process_times.txt")
        + readFile(NPUSCOPE_SOURCE "/tests/data/paced_times.txt");
    RecordedRuns runs;
    for (const auto line : lines(text)) {
        const auto fields = words(line);
        if (fields.empty() || fields[0] != series.toStdString())
            continue;
        ProcessTimes times{.fastest = parseNumber(fields.at(2)).value()};
        for (std::size_t i = 3; i < 8; ++i)
            times.medians.push_back(parseNumber(fields[i]).value());
        if (fields.size() > 8)
            times.pace = CorePace{parseNumber(fields[8]).value(), parseNumber(fields.at(9)).value()};
        runs[std::string(fields[1])].push_back(times);
    }
    return runs;
}

RecordedRuns withSpreadUnder(RecordedRuns runs, double fraction)
{
    for (auto& entry : runs)
        std::erase_if(entry.second, [&](const ProcessTimes& times) {
            return standardDeviation(times.medians) >= fraction * mean(times.medians);
        });
    return runs;
}

/// The per cent of all ordered pairs of one model's runs that get the verdict, with the second's times scaled.
double verdictRate(const RecordedRuns& runs, double factor, Verdict verdict)
{
    double pairs = 0;
    double hits = 0;
    for (const auto& entry : runs) {
        for (const auto& second : entry.second) {
            auto scaled = second;
            scaled.fastest *= factor;
            for (auto& time : scaled.medians)
                time *= factor;
            for (const auto& first : entry.second) {
                if (&first == &second)
                    continue;
                ++pairs;
                hits += Change{.interval = differenceInterval(first, scaled)}.verdict() == verdict ? 1 : 0;
            }
        }
    }
    return 100 * hits / pairs;
}

void addSeriesRows()
{
    QTest::addColumn<QString>("series");
    for (const auto* name : {"fitted-idle", "fitted-busy-1", "fitted-busy-2", "fitted-overloaded", "later-idle",
                             "later-busy", "100-runs", "200-runs", "2-seconds"})
        QTest::newRow(name) << name;
}

} // namespace

class TestChange : public QObject {
    Q_OBJECT

private slots:
    void widensWelchsIntervalForDrift()
    {
        // Equal variances of 2.5 give a standard error of 1 and 8 degrees of freedom.
        const auto interval = differenceInterval({{11, 12, 13, 14, 15}, 10}, {{13, 14, 15, 16, 17}, 13}).value();
        CHECK_NEAR(interval.low, 2 - std::hypot(2.306, 2), 1e-3);
        CHECK_NEAR(interval.high, 2 + std::hypot(2.306, 3), 1e-3);
        CHECK_NEAR(differenceInterval({{1, 1}, 1}, {{2, 2}, 2}).value().low, 0.98, 1e-9);
        QVERIFY(!differenceInterval({{1}, 1}, {{2, 2}, 2}));
    }

    void discountsTheProcessorsPace()
    {
        const ProcessTimes baseline{{10, 10}, 10, CorePace{100, 200}};
        const auto against = [&](double time, double fastest, CorePace pace) {
            return differenceInterval(baseline, {{time, time}, fastest, pace}).value();
        };
        CHECK_NEAR(against(11, 11, {100, 200}).low, 0.8, 1e-9);
        // The clock explains it all; a shared core explains nothing of a model without scatter.
        CHECK_NEAR(against(11, 11, {110, 220}).low, -0.2, 1e-9);
        CHECK_NEAR(against(11, 11, {110, 220}).high, 1, 1e-9);
        CHECK_NEAR(against(11, 11, {100, 300}).low, 0.8, 1e-9);
        CHECK_NEAR(against(12, 9, {100, 240}).low, 2 - 2 - 1.3, 1e-9);
        // A faster clock hides a slower model, but the verdict never contradicts the times.
        QCOMPARE(Change{.interval = against(9.9, 9.9, {80, 160})}.verdict(), Verdict::NoClearChange);
    }

    void raisesFewFalseAlarms_data() { addSeriesRows(); }
    void raisesFewFalseAlarms()
    {
        QFETCH(QString, series);
        const auto runs = recordedRuns(series);
        const double rate = verdictRate(runs, 1, Verdict::Faster) + verdictRate(runs, 1, Verdict::Slower);
        qInfo("False alarms: %.1f %%", rate);
        // More busy processes than cores is a known limit, held to the rate that docs/comparing.md states.
        QVERIFY(rate <= (series == "later-busy" ? 17 : 5));
    }

    void findsChanges_data() { addSeriesRows(); }
    void findsChanges()
    {
        QFETCH(QString, series);
        const auto runs = withSpreadUnder(recordedRuns(series), 0.03);
        const auto found = [&](double factor) { return verdictRate(runs, factor, Verdict::Slower); };
        qInfo("Called slower at +0, +10, +25 and +50 %%: %.0f, %.0f, %.0f and %.0f %%", found(1), found(1.1),
              found(1.25), found(1.5));
        // Without the processor's pace, its drift hides small changes; docs/comparing.md states these rates.
        const bool hasPace = runs.begin()->second.at(0).pace.has_value();
        QVERIFY(found(1.1) >= (hasPace ? 80 : 27));
        QVERIFY(found(1.25) >= (hasPace ? 96 : 62));
        QVERIFY(found(1.5) >= (hasPace ? 98 : 90));
    }
};

QTEST_GUILESS_MAIN(TestChange)
#include "tst_change.moc"
