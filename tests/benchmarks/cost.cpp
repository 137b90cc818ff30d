#include "tests/benchmarks/cost.h"

#include "tests/benchmarks/speed.h"
#include "tests/support/support.h"

namespace npuscope::test {

Cost costOf(const std::vector<std::string>& command)
{
    // A child inherits its parent's peak size, so the command is started by a program far smaller than this one.
    const Scratch folder;
    std::vector<std::string> timed{"/usr/bin/time", "--quiet", "--format=%M", "--output", folder / "peak"};
    timed.insert(timed.end(), command.begin(), command.end());
    const auto start = BenchClock::now();
    auto [status, output, errors] = runProgram(timed);
    const double seconds = millisecondsSince(start) / 1000;
    const double kibibytes = parseNumber(readFile(folder / "peak")).value_or(NAN);
    return {seconds, kibibytes * 1024 / 1e6, status, std::move(output), std::move(errors)};
}

Cost costOfCli(std::vector<std::string> arguments)
{
    arguments.insert(arguments.begin(), NPUSCOPE_PROGRAMS "/npuscope-cli");
    return costOf(arguments);
}

} // namespace npuscope::test
