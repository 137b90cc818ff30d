#include "core/accelerators/ethos/chip.h"
#include "tests/benchmarks/cost.h"
#include "tests/benchmarks/speed.h"
#include "tests/support/support.h"

#include <fmt/format.h>

#include <thread>

namespace npuscope::test {
namespace {

/// Vela by hand, with npuscope's options.
double secondsToCompile(const Path& model, bool usesRegor)
{
    const Scratch files;
    const std::string program = NPUSCOPE_DEPS "/python/bin/vela";
    std::vector<std::string> vela{program, model, "--output-dir", files / "out"};
    vela.insert(vela.end(), {"--config", files.write("vela.ini", imx93().velaConfiguration)});
    for (const auto option : words("--accelerator-config ethos-u65-256 --system-config Ethos_U65_High_End "
                                   "--memory-mode Dedicated_Sram --arena-cache-size 393216 --enable-debug-db "
                                   "--verbose-performance"))
        vela.emplace_back(option);
    vela.emplace_back(usesRegor ? "--debug-force-regor" : "--debug-force-legacy-core");
    const auto cost = costOf(vela);
    if (cost.status != 0)
        throw std::runtime_error("Vela failed on " + model.string() + ": " + cost.errors);
    return cost.seconds;
}

/// Every change to the three face models with an empty cache, beside the same compilations one after another.
void benchTuning()
{
    useFreshHome();
    const Scratch out;
    std::vector<std::string> arguments{"tune", "--target", "imx93", "--format", "json", "--out", out.path()};
    for (const auto* name : {"face_detection_ptq", "face_landmark_ptq", "iris_landmark_ptq"})
        arguments.push_back(faceModel(name));
    const auto tuning = costOfCli(arguments);
    if (tuning.status != 0)
        throw std::runtime_error(tuning.errors);

    double oneByOne = 0;
    int compilations = 0;
    const auto json = Json::parse(tuning.output);
    for (const auto& model : json["models"].items()) {
        oneByOne += secondsToCompile(faceModel(model["model"].text()), false);
        for (const auto& variant : model["variants"].items())
            oneByOne += secondsToCompile(variant["file"].text(), variant["id"].text() == "vela-core");
        compilations += 1 + static_cast<int>(model["variants"].items().size());
    }
    const double ratio = tuning.seconds / oneByOne;
    printFigure(fmt::format("Tuning the three face models on {} cores", std::thread::hardware_concurrency()),
                fmt::format("{:.1f} s, {:.2f} of the baseline", tuning.seconds, ratio),
                fmt::format("their {} compilations one after another: {:.1f} s", compilations, oneByOne), "at most 0.7",
                ratio <= 0.7);
}

const bool hasTuningPart = addBenchPart("tune", benchTuning);

} // namespace
} // namespace npuscope::test
