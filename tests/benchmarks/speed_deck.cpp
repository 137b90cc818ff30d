#include "tests/benchmarks/cost.h"
#include "tests/benchmarks/speed.h"
#include "tests/support/support.h"

#include <fmt/format.h>

namespace npuscope::test {
namespace {

void benchDeck()
{
    const Scratch files;
    const auto costAs = [&](const std::string& format) {
        return costOfCli({"report", Path(NPUSCOPE_SOURCE) / "resources/examples/driver-monitor", "--format", format,
                          "-o", files / ("example." + format)});
    };
    const auto deck = costAs("pptx");
    printFigure("The example's deck", fmt::format("{:.2f} s", deck.seconds),
                fmt::format("its JSON: {:.2f} s", costAs("json").seconds), "under 1 s",
                deck.status == 0 && deck.seconds < 1);
}

const bool hasDeckPart = addBenchPart("deck", benchDeck);

} // namespace
} // namespace npuscope::test
