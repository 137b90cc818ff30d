#include "core/accelerators/ethos/chip.h"
#include "core/analysis/advice/advice.h"
#include "core/analysis/model/layer_tree.h"
#include "core/analysis/model/plausibility.h"
#include "core/analysis/model/utilization.h"
#include "core/figures/captions.h"
#include "core/figures/efficiency_figures.h"
#include "core/figures/layers_figure.h"
#include "tests/support/support.h"

#include <fmt/format.h>

#include <algorithm>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Nodes of 3 and 1 ms in an inference of `total` ms.
ResultPtr profiled(double total, RunSource source)
{
    auto run = fold({runHeader("net", source, "target"), Event("pass", {{"kind", "nodes"}}), endEvent()});
    run.passes.back().profile = {{{.name = "a", .type = "Conv", .provider = "CPU", .milliseconds = 3},
                                  {.name = "b", .type = "Add", .provider = "CPU", .milliseconds = 1}},
                                 {total}};
    return analyse(run);
}

struct Work {
    double cycles = 0;
    double macs = 0;
};

/// A model on the i.MX 93's NPU, which does 256 MACs a cycle.
ResultPtr onNpu(Work model, const std::vector<Work>& layers, Origin ofLayers, double ddrBytes = 1)
{
    Result result{.name = "net", .source = RunSource::Log, .placement = Placement::Npu, .npu = imx93().npu};
    result.metrics.set("macs_per_cycle"sv, result.npu.macsPerCycle);
    result.metrics.set("npu_total_cycles"sv, Value::measured(model.cycles));
    result.metrics.set("mac_count"sv, Value::measured(model.macs));
    result.metrics.set(metric::axi1ReadBytes, Value::measured(ddrBytes));
    result.metrics.set(metric::axi1WriteBytes, Value::zero());
    addDerivedMetrics(result);
    OpenedPartition partition;
    for (const auto& [cycles, macs] : layers) {
        Layer layer{.name = fmt::format("layer{}", partition.layers.size()), .type = "CONV"};
        layer.metrics.set("op_cycles"sv, {cycles, ofLayers});
        layer.metrics.set("mac_count"sv, Value::measured(macs));
        partition.layers.push_back({layer});
    }
    addLayers(result, {}, {partition});
    checkPartsAddUp(result);
    checkFiguresArePossible(result);
    result.limit = judgeLimit(result.metrics, result.npu);
    return std::make_shared<const Result>(std::move(result));
}

double shareOf(const ResultPtr& result, const std::string& name)
{
    return numberOf(std::ranges::find(result->layers, name, &Layer::name)->metrics, "share");
}

std::string adviceIds(const ResultPtr& result)
{
    std::vector<std::string> ids;
    for (const auto& advice : adviseOnModel(*result, 1))
        ids.emplace_back(advice.id);
    return joined(ids, " ");
}

} // namespace

/// Parts add up, and no use exceeds 100 %.
class TestPlausibility : public QObject {
    Q_OBJECT

private slots:
    void nodesOfAFileMayMissOnePercent()
    {
        QVERIFY(!profiled(4.04, RunSource::Log)->finding("layers-miss-total"sv));
        QVERIFY(profiled(4.05, RunSource::Log)->finding("layers-miss-total"sv));
        const auto result = profiled(5, RunSource::Log);
        CHECK_CONTAINS(result->findings.at(0).message, "1.00 ms (20.0 %) less than the total of 5.00 ms");
        QCOMPARE(shareOf(result, "a"), 60.0);
        CHECK_CONTAINS(layersFigure(result, {}).warning, "20.0 %");
    }

    void theInterpretersTimeOnABoardIsNoMiss()
    {
        const auto result = profiled(5, RunSource::Board);
        QVERIFY(!result->finding("layers-miss-total"sv));
        QCOMPARE(shareOf(result, "Not attributed"), 20.0);
    }

    void partsThatExceedTheTotalAreTheirOwnWhole()
    {
        for (const auto source : {RunSource::Log, RunSource::Board}) {
            const auto result = profiled(2, source);
            QVERIFY(result->finding("layers-miss-total"sv));
            CHECK_CONTAINS(result->finding("layers-miss-total"sv)->message, "2.00 ms (100.0 %) more");
            QCOMPARE(shareOf(result, "a"), 75.0);
            QCOMPARE(numberOf(result->layers.back().metrics, "time"), -2.0);
            for (const auto& layer : result->layers)
                QVERIFY(layer.metrics["share"sv].orZero() <= 100
                        && layer.metrics["cumulative_share"sv].orZero() <= 100);
            CHECK_TEXT(topLayersFigure(result).title, "2 layers take 100 % of net");
        }
    }

    void layersAreSharesOfTheirOwnSourcesTotal()
    {
        const std::vector<Work> layers{{600, 0}, {200, 0}};
        const auto sameSource = onNpu({1000, 0}, layers, Origin::Measured);
        CHECK_CONTAINS(sameSource->findings.at(0).message, "200 cycles (20.0 %) less");
        QCOMPARE(shareOf(sameSource, "layer0"), 60.0);

        const auto traced = onNpu({1000, 0}, layers, Origin::Sampled);
        CHECK_CONTAINS(traced->findings.at(0).message, "200 cycles (20.0 %) less than the counter's mean");
        QCOMPARE(shareOf(traced, "layer0"), 75.0);
        CHECK_TEXT(findingIds(*onNpu({805, 0}, layers, Origin::Sampled)), "");

        const auto estimated = onNpu({1000, 0}, layers, Origin::Estimated);
        CHECK_TEXT(findingIds(*estimated), "");
        QCOMPARE(shareOf(estimated, "layer0"), 75.0);
    }

    void anImpossibleModelGetsNoVerdict()
    {
        const auto full = onNpu({1000, 256'000}, {{1000, 256'000}}, Origin::Measured);
        CHECK_TEXT(findingIds(*full) + adviceIds(full), "compute-bound");

        const auto result = onNpu({1000, 565'760}, {{1000, 200'000}}, Origin::Measured);
        CHECK_TEXT(findingIds(*result), "impossible-figure");
        CHECK_CONTAINS(result->findings[0].message, "MAC use is 221.0 %");
        QCOMPARE(result->limit, Limit::Unknown);
        QCOMPARE(result->layers.back().limit, Limit::Unknown);
        CHECK_TEXT(adviceIds(result), "");
        QVERIFY(std::holds_alternative<NoChart>(rooflineFigure({result}, result).chart));
        CHECK_CONTAINS(counterWarning({full, result}), "Impossible figure");

        const auto traffic = onNpu({1000, 1000}, {{1000, 1000}}, Origin::Measured, 7500);
        CHECK_CONTAINS(traffic->findings.at(0).message, "DDR use is 200.0 %");
        QCOMPARE(traffic->limit, Limit::Unknown);
        CHECK_TEXT(adviceIds(traffic), "");
    }

    void anImpossibleLayerCostsOnlyItself()
    {
        const auto result = onNpu({1000, 231'200}, {{900, 180'000}, {100, 51'200}}, Origin::Sampled);
        CHECK_TEXT(findingIds(*result), "impossible-figure");
        CHECK_CONTAINS(result->findings[0].message, "In layer layer1, MAC use is 200.0 %");
        QCOMPARE(result->limit, Limit::Compute);
        QCOMPARE(result->layers.at(2).limit, Limit::Compute);
        QCOMPARE(result->layers.at(3).limit, Limit::Unknown);
    }

    void tisEstimateIsHeldToItsSummary()
    {
        REQUIRE_SHARED_DATA();
        const auto path = sharedFile("data/tidl/models/fastdepth/artifacts/tempDir/424_tidl_net/perfsim.csv");
        QVERIFY(!openResult(path)->finding("layers-miss-total"sv));
        auto text = readFile(path);
        text.replace(text.find("14732.50"), 8, "29465.00");
        const Scratch folder;
        CHECK_CONTAINS(openResult(folder.write("perfsim.csv", text))->findings.at(0).message, "(50.0 %) less");
    }
};

QTEST_GUILESS_MAIN(TestPlausibility)
#include "tst_plausibility.moc"
