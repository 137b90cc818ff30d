#pragma once

#include "tests/support/support.h"

#include <fmt/format.h>

namespace npuscope::test {

/// Vela's estimate of a sample model, with its layers and memory traffic.
inline ResultPtr estimatedSample()
{
    static const auto result = [] {
        const Scratch files;
        runCli({"estimate", sampleModel("face_detector"), "--out", files.path()});
        return openResult(files.path());
    }();
    return result;
}

/// Copies of that with long names. Model i of 100 takes 1 + 37 i mod 100 ms, so each time from 1 to 100 comes once.
inline Results manyModels(std::size_t count)
{
    Results results;
    results.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        auto result = *estimatedSample();
        const auto time = static_cast<double>(1 + 37 * index % 100);
        const auto other = static_cast<double>(1 + 53 * index % 100);
        result.id = std::to_string(index);
        result.name = fmt::format("ssd_mobilenet_v2_fpnlite_320x320_coco17_full_integer_quant_{}", index);
        result.target = index % 2 == 0 ? "i.MX 93 EVK" : "i.MX 93 prototype";
        result.experiment.accuracy = 50 + time / 4 + other / 10;
        const auto set = [&](MetricName name, double number) {
            result.metrics.set(name, Value(number, Origin::Estimated));
        };
        for (const auto name : {metric::predictedWallTime, metric::predictedWallTimeLow, metric::predictedWallTimeHigh})
            set(name, time);
        set(metric::npuTime, 0.75 * time);
        set(metric::predictedNpuTime, 0.75 * time);
        set(metric::predictedHostTime, 0.25 * time);
        set(metric::npuTotalCycles, 1e6 * time);
        set(metric::macCount, 2e6 * time * other);
        set(metric::axi0ReadBytes, 4e5 * other);
        set(metric::axi0ReadBeats, 25e3 * other);
        set(metric::axi1ReadBytes, 4e5 * time);
        set(metric::axi1ReadBeats, 25e3 * time);
        set(metric::axiReadRatio, other / time);
        set(metric::systemDdrBytes, 1e6 * time);
        results.push_back(std::make_shared<const Result>(std::move(result)));
    }
    return results;
}

} // namespace npuscope::test
