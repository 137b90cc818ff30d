#include "core/accelerators/ethos/qread.h"
#include "core/accelerators/ethos/tool_output.h"
#include "core/accelerators/ethos/vela_folder.h"
#include "core/analysis/model/layer_tree.h"
#include "core/session/open_path.h"
#include "tests/support/support.h"

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Convolutions at offsets 100, 200 and so on, whose sizes suggest the given cycles, and then STOP.
CommandStream streamOfSizes(const std::vector<int>& cycles)
{
    CommandStream stream;
    for (const int size : cycles)
        stream.operations.push_back({.kind = OperationKind::Convolution,
                                     .offset = 100 * static_cast<std::uint32_t>(stream.operations.size() + 1),
                                     .macs = 128 * std::int64_t{size - 200}});
    stream.waits = {{stream.operations.back().offset + 4, 0}};
    return stream;
}

std::vector<std::uint64_t> cyclesOf(std::span<const TraceRecord> records)
{
    std::vector<std::uint64_t> cycles;
    std::ranges::transform(records, std::back_inserter(cycles), &TraceRecord::cycles);
    return cycles;
}

Run capturedRun(const std::string& name)
{
    return std::move(openPaths({sharedFile("data/ethos-u/delegate-output/" + name)}).runs.at(0).run);
}

double cyclesAtLevel(const Result& result, Layer::Level level)
{
    double sum = 0;
    for (const auto& layer : result.layers)
        sum += layer.level == level ? layer.metrics["op_cycles"sv].orZero() : 0;
    return sum;
}

} // namespace

class TestTrace : public QObject {
    Q_OBJECT

private slots:
    void junkAndEarlierRunsAreDropped()
    {
        using Cycles = std::vector<std::uint64_t>;
        const auto own = [](const std::vector<TraceRecord>& trace) { return cyclesOf(ownTrace(trace, 1000).records); };
        QCOMPARE(own({{5, 0}, {10, 8}, {20, 16}}), (Cycles{10, 20}));
        QCOMPARE(own({{0, 0}, {10, 8}, {900, 16}, {0, 0}, {11, 8}, {21, 16}}), (Cycles{11, 21}));
        QCOMPARE(own({{0, 0}, {10, 8}, {900, 16}, {77777, 0xdead}, {11, 8}, {21, 16}}), (Cycles{11, 21}));
        QCOMPARE(own({{0, 0}}), Cycles{});
    }

    void theCycleCounterClosesTheLastStretch()
    {
        const std::vector<TraceRecord> records{{0, 0}, {500, 104}, {1500, 160}, {3500, 204}, {4000, 304}};
        const auto traced = attributeCycles(streamOfSizes({3000, 500, 6000}), {ownTrace(records, 10'000)});
        QCOMPARE(traced.operations, (std::vector<double>{3000, 500, 6000}));
        QCOMPARE(traced.setUp, 500.0);
        QCOMPARE(traced.resolution, 500.0);
        QCOMPARE(traced.runAhead, 0);
    }

    void runAheadIsFoundFromTheOperationsSizes()
    {
        // While an operation runs, QREAD stands at the command word two further on; at the end, on STOP.
        const std::vector cycles{9000, 700, 20'000, 1500, 600, 12'000, 3000, 1000};
        std::vector<TraceRecord> records{{0, 0}};
        std::uint64_t counter = 100;
        for (std::uint32_t index = 0; index < cycles.size(); ++index) {
            if (index + 1 < cycles.size())
                records.push_back({counter, std::min(100 * (index + 3), 808U)});
            counter += cycles[index];
        }
        const auto traced = attributeCycles(streamOfSizes(cycles), {ownTrace(records, counter)});
        QCOMPARE(traced.runAhead, 1);
        QCOMPARE(traced.operations, std::vector<double>(cycles.begin(), cycles.end()));
        QVERIFY(!traced.isShared[5] && traced.isShared[6] && traced.isShared[7]);
    }

    void aMissedOperationGetsNothing()
    {
        const std::vector<TraceRecord> records{{0, 0}, {1000, 104}, {5000, 304}};
        QCOMPARE(attributeCycles(streamOfSizes({4000, 250, 4000}), {ownTrace(records, 9000)}).operations,
                 (std::vector<double>{4000, 0, 4000}));
    }

    void aLogAloneGivesPositions()
    {
        REQUIRE_SHARED_DATA();
        const auto result = analyse(capturedRun("counters_trace.stdout"));
        const auto leaves = leafLayers(result->layers);
        QCOMPARE(leaves.size(), 134U);
        CHECK_TEXT(result->layers[leaves[1]].name, "QREAD 0x150");
        QCOMPARE(numberOf(result->layers[leaves[1]].metrics, "op_cycles"), 1000.0);
        QCOMPARE(result->layers[leaves[1]].metrics["op_cycles"sv].origin(), Origin::Sampled);
        QCOMPARE(numberOf(result->layers[leaves.back()].metrics, "op_cycles"), 866'000.0);
        QCOMPARE(numberOf(result->metrics, "layer_cycle_sum"), 999'000.0);
        QCOMPARE(cyclesAtLevel(*result, Layer::Level::Remainder), 1000.0);
    }

    void theModelGivesKindsAndShapes()
    {
        REQUIRE_SHARED_DATA();
        auto run = capturedRun("two_operators_trace.stdout");
        for (const auto& event : layerInfoFrom(faceModel("face_detection_two_op"), run))
            fold(run, event);
        const auto result = analyse(run);
        QCOMPARE(std::ranges::count(result->layers, Layer::Level::Node, &Layer::level), 2);
        const auto& first = result->layers.at(leafLayers(result->layers).at(0));
        // Vela splits the first layer's 24 channels into slices of 16 and 8.
        CHECK_TEXT(first.name + ": " + first.detail, "CONV 1: 5×5 /2 → 64×64×16");
        CHECK_NEAR(cyclesAtLevel(*result, Layer::Level::Layer) + cyclesAtLevel(*result, Layer::Level::Remainder), 2e6,
                   1e-3);
        CHECK_NEAR(cyclesAtLevel(*result, Layer::Level::Operation), cyclesAtLevel(*result, Layer::Level::Layer), 1e-3);
    }

    void theModelSaysHowManyOperatorsAnInferenceHas()
    {
        REQUIRE_SHARED_DATA();
        auto run = fold(
            importDelegateLog("log", readFile(sharedFile("data/ethos-u/delegate-output/two_operators.stdout")), ""));
        QCOMPARE(numberOf(analyse(run)->metrics, "samples"), 4.0);
        fold(run, layerInfoFrom(faceModel("face_detection_two_op"), run).at(0));
        QCOMPARE(numberOf(analyse(run)->metrics, "npu_total_cycles"), 2e6);
    }

    void anotherModelIsNotAppliedToATrace()
    {
        REQUIRE_SHARED_DATA();
        const auto run = capturedRun("counters_trace.stdout");
        for (const auto& model : {faceModel("iris_landmark_ptq_vela"), sampleModel("compiled/face_detector_vela")})
            CHECK_TEXT(failureCode([&] { layerInfoFrom(model, run); }), "streams-differ");
        QCOMPARE(layerInfoFrom(faceModel("face_detection_ptq_vela"), run).size(), 1U);
    }

    void aFullBufferIsExplained()
    {
        REQUIRE_SHARED_DATA();
        const auto result = analyse(capturedRun("trace_too_small.stdout"));
        QVERIFY(result->finding("trace-overflow"sv));
        QVERIFY(result->layers.empty());
    }
};

QTEST_GUILESS_MAIN(TestTrace)
#include "tst_qread.moc"
