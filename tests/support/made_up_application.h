#pragma once

#include "tests/support/support.h"

#include <fmt/format.h>

namespace npuscope::test {

/// Each frame captures, runs a model, and then spends the rest in `decode` and `track`.
struct MadeUpApplication {
    std::int64_t capture = 2;
    std::int64_t model = 10;
    std::int64_t decode = 60;
    std::int64_t track = 6;
    std::int64_t frames = 40;
    std::int64_t modelEvery = 1;
    std::string modelName = "net";
    std::string file = "/home/a/app.py";
    int line = 23;
    std::string source = "file 30";
    bool isSampled = true;
};

inline std::vector<Event> eventsOf(const MadeUpApplication& app, int minute)
{
    constexpr std::int64_t millisecond = 1'000'000;
    const auto names =
        fmt::format("F 0 {1} {1} decode {0}\nF 1 90 91 track {0}\nN 1 0 0 {1}\nN 2 0 1 91\n", app.file, app.line);
    std::string calls = "M 1 python 3.12.0\nM 1 source " + app.source + "\n";
    std::string samples;
    std::int64_t now = 1000 * millisecond;
    const auto call = [&](std::int64_t length, const std::string& what) {
        calls += fmt::format("C 1 1 {} {} {} 1 {}\n", now, now + length * millisecond, length * millisecond, what);
        now += length * millisecond;
    };
    const auto run = [&](std::int64_t length, int stack) {
        if (length > 0)
            samples += fmt::format("S 1 1 {} {} {} {} -\n", now + millisecond / 2,
                                   now + length * millisecond - millisecond / 2, length, stack);
        now += length * millisecond;
    };
    for (std::int64_t frame = 0; frame <= app.frames; ++frame) {
        call(app.capture, "capture read");
        if (frame % app.modelEvery == 0)
            call(app.model, "model /m/" + app.modelName + ".tflite");
        run(app.decode, 1);
        run(app.track, 2);
    }
    auto header = runHeader("app.py", RunSource::Application, "board");
    header.fields.set("started", fmt::format("2026-01-01T10:{:02}:00.000Z", minute));
    std::vector events{header, Event("trace", {}, calls)};
    if (app.isSampled)
        events.insert(events.end(), {Event("stack_names", {}, names), Event("stacks", {}, samples)});
    events.push_back(endEvent());
    return events;
}

inline ResultPtr madeUpTrace(const MadeUpApplication& app, int minute = 0)
{
    return analyse(fold(eventsOf(app, minute)));
}

} // namespace npuscope::test
