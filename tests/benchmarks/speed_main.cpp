// Measures npuscope against the manual way: bench_speed [PART...]. Run it on an idle computer.

#include "core/analysis/statistics.h"
#include "tests/benchmarks/speed.h"
#include "tests/support/pythons.h"
#include "tests/support/support.h"

#include <fmt/format.h>

#include <QApplication>

namespace npuscope::test {
namespace {

std::map<std::string, void (*)()>& addedParts()
{
    static std::map<std::string, void (*)()> parts;
    return parts;
}

} // namespace

bool addBenchPart(const std::string& name, void (*part)())
{
    return addedParts().emplace(name, part).second;
}

double millisecondsSince(BenchClock::time_point start)
{
    return std::chrono::duration<double, std::milli>(BenchClock::now() - start).count();
}

double medianTime(const std::function<void()>& action)
{
    std::vector<double> times(5);
    for (auto& time : times) {
        const auto start = BenchClock::now();
        action();
        time = millisecondsSince(start);
    }
    return median(times);
}

void printFigure(const std::string& what, const std::string& figure, const std::string& baseline,
                 const std::string& target, bool holds)
{
    fmt::print("| {} | {} | {} | {}: {} |\n", what, figure, baseline, target, holds ? "met" : "missed");
    static_cast<void>(std::fflush(stdout));
}

} // namespace npuscope::test

int main(int argc, char** argv)
{
    using namespace npuscope::test;
    const QApplication application(argc, argv);
    fmt::print("| What | npuscope | Baseline | Target |\n|---|---|---|---|\n");
    try {
        for (const auto& [name, part] : {std::pair{"timing", &benchTiming},
                                         {"first", benchFirstResult},
                                         {"click", benchClick},
                                         {"upload", benchUpload},
                                         {"live", benchLiveWindow},
                                         {"opening", benchOpening},
                                         {"agent", benchAgent}}) {
            if (argc == 1 || QApplication::arguments().contains(name))
                part();
        }
        for (const auto& [name, part] : addedParts()) {
            if (argc == 1 || QApplication::arguments().contains(QString::fromStdString(name)))
                part();
        }
        for (const std::string name : {"hook", "sampling", "tracer"}) {
            std::vector<std::string> command{toolsPython, NPUSCOPE_SOURCE "/tests/benchmarks/bench_" + name + ".py"};
            if (name == "sampling")
                command.emplace_back(NPUSCOPE_PROGRAMS "/npuscope-cli");
            if (argc == 1 || QApplication::arguments().contains(QString::fromStdString(name)))
                fmt::print("\n{}", runProgram(command).output);
        }
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
    return 0;
}
