#pragma once

#include "tests/support/support.h"

#include <fmt/format.h>

namespace npuscope::test {

/// A made-up run with a latency pass alone.
struct TimedRun {
    std::string name = "detector";
    double milliseconds = 10;
    /// The step from one process's time to the next, as a fraction.
    double spread = 0.002;
    /// With none, the run failed.
    int processes = 5;
    Experiment experiment;

    /// Each call makes a run that started a second after the one before.
    std::vector<Event> events() const
    {
        static int second = 0;
        ++second;
        const auto started = fmt::format("2026-03-01T09:{:02}:{:02}.000Z", second / 60, second % 60);
        std::vector<Event> all{runHeader(name, RunSource::Board, "Test board", {{"started", started}})};
        for (int process = 0; process < processes; ++process) {
            const auto time = std::llround(1e6 * milliseconds * (1 + spread * (process - (processes - 1) / 2.0)));
            all.emplace_back("pass", Json::Object{{"kind", "latency"}});
            all.emplace_back("samples", Json::Object{{"ns", Json::Array(20, time)}});
            all.emplace_back("done", Json::Object{{"outcome", "ok"}});
        }
        if (processes == 0)
            all.push_back(problemEvent(Failure("load-failed", "The model did not load.", "Convert it again.")));
        all.push_back(endEvent());
        all.push_back(toEvent(experiment));
        return all;
    }
};

} // namespace npuscope::test
