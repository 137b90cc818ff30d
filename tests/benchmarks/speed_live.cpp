#include "tests/benchmarks/speed.h"
#include "tests/support/support.h"

#include <fmt/format.h>

#include <random>

namespace npuscope::test {
namespace {

/// Plays a run of 1,000 samples a second, with the system sampled ten times a second, as fast as it can be folded.
class SimulatedRun {
public:
    SimulatedRun()
        : m_run(fold({runHeader("long", RunSource::Board, "b"),
                      Event("system_files", {{"paths", Json::Array{"/proc/stat", "/thermal_zone0/temp"}}}),
                      Event("pass", {{"kind", "latency"}})}))
    {
    }

    /// Returns the share of a core, in %, that 25 snapshots a second take over the next minute.
    double playMinute(bool takesSnapshots)
    {
        const auto start = BenchClock::now();
        for (int step = 0; step < 60 * 50; ++step) {
            foldTwentyMilliseconds();
            if (takesSnapshots && step % 2 == 0)
                analyse(m_run, true);
        }
        return 100 * millisecondsSince(start) / 60'000;
    }

    /// The same share, if each snapshot sorted every sample as the final analysis does.
    double shareOfExactAnalysis() const
    {
        return 100 * 25 * medianTime([&] { analyse(m_run); }) / 1000;
    }

private:
    void foldTwentyMilliseconds()
    {
        Json::Array times(20);
        std::ranges::generate(times, [&] { return 900'000 + m_random() % 200'000; });
        fold(m_run, Event("samples", {{"ns", std::move(times)}}));
        m_milliseconds += 20;
        if (m_milliseconds % 100 != 0)
            return;
        const auto stat = fmt::format("cpu {0} 0 0 {0} 0 0 0 0", m_milliseconds / 10);
        fold(m_run,
             Event("system", {{"ms", m_milliseconds}, {"inferring", true}, {"lines", Json::Array{stat, "48000"}}}));
    }

    Run m_run;
    std::minstd_rand m_random;
    int m_milliseconds = 0;
};

void benchLongRun()
{
    SimulatedRun run;
    const double first = run.playMinute(true);
    int minute = 1;
    for (const int last : {16, 160}) {
        for (; minute < last - 1; ++minute)
            run.playMinute(false);
        const double share = run.playMinute(true);
        ++minute;
        printFigure(fmt::format("Live analysis at 1 kHz, in minute {}", last),
                    fmt::format("{:.2f} % of a core; {:.2f} % in the first", share, first),
                    fmt::format("sorting every sample: {:.0f} %", run.shareOfExactAnalysis()),
                    "within 1.25 times the first minute's", share < 1.25 * first);
    }
}

const bool hasLongRunPart = addBenchPart("long", benchLongRun);

} // namespace
} // namespace npuscope::test
