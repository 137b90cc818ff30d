#include "core/accelerators/ethos/chip.h"
#include "core/analysis/model/layer_tree.h"
#include "tests/benchmarks/cost.h"
#include "tests/benchmarks/speed.h"
#include "tests/support/large_models.h"

#include <fmt/format.h>

namespace npuscope::test {
namespace {

std::string describeModelCost(const Cost& cost)
{
    if (cost.status != 0)
        return "failed: " + cost.errors;
    return fmt::format("{:.1f} s, {:.0f} MB", cost.seconds, cost.megabytes);
}

/// A whole run with the defaults, beside one that times the model and profiles nothing. Returns its seconds,
/// or NaN if it failed.
double benchOnnxChain(int nodes)
{
    const Scratch files;
    const auto model = files.write("chain.onnx", onnxChain(nodes));
    const auto whole = costOfCli({"run", "--board", "local", model, "--out", files / "whole"});
    const auto timed = costOfCli({"run", "--board", "local", model, "--out", files / "timed", "--passes", "latency"});
    const bool hasEveryNode = whole.status == 0 && std::ssize(leafLayers(openResult(files / "whole")->layers)) == nodes;
    printFigure(fmt::format("An ONNX model of {} nodes", nodes), describeModelCost(whole),
                "the latency pass alone: " + describeModelCost(timed), "every node timed, under 1 GB",
                hasEveryNode && whole.megabytes < 1000);
    return hasEveryNode ? whole.seconds : NAN;
}

/// An estimate with an empty cache, beside the same Vela run by hand with its recursion limit raised.
void benchVelaChain(int layers)
{
    useFreshHome();
    const Scratch files;
    const auto model = writeTfLiteChain(files / "chain.tflite", layers);
    const auto estimate = costOfCli({"estimate", model, "--out", files / "estimate"});

    std::vector<std::string> vela{NPUSCOPE_DEPS "/python/bin/vela", model, "--output-dir", files / "vela"};
    vela.insert(vela.end(), {"--config", files.write("vela.ini", imx93().velaConfiguration)});
    for (const auto option : words("--accelerator-config ethos-u65-256 --system-config Ethos_U65_High_End "
                                   "--memory-mode Dedicated_Sram --arena-cache-size 393216 --enable-debug-db "
                                   "--verbose-performance --debug-force-legacy-core --recursion-limit 100000"))
        vela.emplace_back(option);
    printFigure(fmt::format("Vela on a chain of {} layers", layers), describeModelCost(estimate),
                "Vela by hand: " + describeModelCost(costOf(vela)), "compiles with the defaults", estimate.status == 0);
}

} // namespace

void benchLargeModels()
{
    const double small = benchOnnxChain(5'000);
    const double large = benchOnnxChain(50'000);
    printFigure("Ten times the ONNX nodes", fmt::format("{:.1f} times as long", large / small), "in proportion: 10",
                "under 15", large / small < 15);
    benchVelaChain(200);
    benchVelaChain(2'000);
}

namespace {

const bool hasLargeModelsPart = addBenchPart("models", benchLargeModels);

} // namespace
} // namespace npuscope::test
