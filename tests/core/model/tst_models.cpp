#include "core/accelerators/accelerator.h"
#include "core/accelerators/ethos/command_stream.h"
#include "core/accelerators/ethos/pmu_events.h"
#include "core/analysis/model/diagnosis.h"
#include "core/model/tflite_reader.h"
#include "tests/support/support.h"

#include <random>

using namespace npuscope;
using namespace npuscope::test;

namespace {

ModelInfo read(const Path& path)
{
    return readTfLite(readFile(path), path.filename());
}

} // namespace

/// Model files, command streams and the table of events.
class TestModels : public QObject {
    Q_OBJECT

private slots:
    void describesACompiledModel()
    {
        REQUIRE_SHARED_DATA();
        const auto model = modelFromEvent(toEvent(read(faceModel("face_detection_ptq_vela"))));
        QCOMPARE(model.bytes, 201344);
        CHECK_TEXT(model.velaVersion, "3.8.0");
        CHECK_TEXT(describeTensors(model.inputs), "[1, 128, 128, 3] float32");
        CHECK_CONTAINS(describeTensors(model.outputs), "[1, 896, 16] float32");
        QCOMPARE(inputPixels(model), 128.0 * 128);
        std::vector<std::string> nodes;
        for (std::size_t index = 0; index < model.nodes.size(); ++index)
            nodes.push_back(model.nodes[index].type + (model.runsOnNpu(static_cast<int>(index)) ? "*" : ""));
        CHECK_TEXT(joined(nodes, " "), "QUANTIZE ethos-u* DEQUANTIZE DEQUANTIZE");
        QVERIFY(!findIncompatibility(model));
        QCOMPARE(read(faceModel("face_detection_two_op")).partitions.size(), 2U);
        QVERIFY(!read(faceModel("face_detection_ptq")).isCompiled());
    }

    void decodesTheTestVectors_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QList<qint64>>("expected");
        // Words; weight, arena and SRAM bytes; convolutions, depthwise, pooling, elementwise, DMA; MACs.
        QTest::newRow("detector") << "face_detection_ptq_vela"
                                  << QList<qint64>{2946, 187904, 245760, 263552, 22, 16, 29, 29, 38, 30760960};
        QTest::newRow("landmark") << "face_landmark_ptq_vela"
                                  << QList<qint64>{4284, 721776, 552960, 295408, 47, 25, 16, 92, 72, 34979040};
        QTest::newRow("iris") << "iris_landmark_ptq_vela"
                              << QList<qint64>{8009, 758832, 61440, 196608, 89, 38, 19, 186, 127, 53667328};
    }

    void decodesTheTestVectors()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, name);
        QFETCH(QList<qint64>, expected);
        const auto partition = read(faceModel(name.toStdString())).partitions.at(0);
        const auto stream = decodeCommandStream(partition.payload);
        QList<qint64> actual{stream.words, partition.weightBytes, partition.arenaBytes, partition.sramBytes};
        for (const auto kind : {OperationKind::Convolution, OperationKind::Depthwise, OperationKind::Pooling,
                                OperationKind::Elementwise, OperationKind::Dma})
            actual.append(std::ranges::count(stream.operations, kind, &NpuOperation::kind));
        actual.append(stream.macs());
        QCOMPARE(actual, expected);
        QCOMPARE(std::ranges::find(stream.operations, OperationKind::Convolution, &NpuOperation::kind)->offset + 4,
                 0x150U);
    }

    void aCutCommandStreamIsRefused()
    {
        auto model = read(sampleModel("compiled/face_detector_vela"));
        const auto payload = model.partitions.at(0).payload;
        for (std::size_t size = 0; size < payload.size(); size += 13)
            CHECK_TEXT(failureCode([&] { decodeCommandStream(payload.substr(0, size)); }), "bad-command-stream");
        model.partitions[0].payload.resize(1000);
        CHECK_CONTAINS(findIncompatibility(model).value_or(Problem{}).cause, "is cut off");
    }

    void aModelForAnotherNpuIsNamed()
    {
        REQUIRE_SHARED_DATA();
        const auto problem =
            findIncompatibility(read(sharedFile("data/formats/models/person_detect_vela.tflite"))).value_or(Problem{});
        CHECK_TEXT(problem.code, "other-npu");
        CHECK_CONTAINS(problem.cause, "ethos-u55-");

        auto greedy = read(faceModel("iris_landmark_ptq_vela"));
        greedy.partitions[0].sramBytes = 393217;
        CHECK_TEXT(findIncompatibility(greedy).value_or(Problem{}).code, "too-much-sram");
    }

    void whatIsNoModelIsRefused()
    {
        const auto bytes = readFile(sampleModel("face_detector"));
        const auto codeFor = [](const std::string& content) {
            return failureCode([&] { readTfLite(content, "x.tflite"); });
        };
        CHECK_TEXT(codeFor(""), "not-a-model");
        CHECK_TEXT(codeFor("<html>404</html>"), "not-a-model");
        CHECK_TEXT(codeFor("version https://git-lfs.github.com/spec/v1\n"), "not-a-model");
        CHECK_TEXT(codeFor(bytes.substr(0, bytes.size() / 2)), "damaged-model");
    }

    void randomDamageIsRefusedOrRead()
    {
        const auto original = readFile(sampleModel("compiled/face_detector_vela"));
        std::mt19937 random(1);
        int refused = 0;
        for (int round = 0; round < 300; ++round) {
            auto bytes = original;
            // The tables and the command stream lie at the two ends; the middle is weights.
            for (int hit = 0; hit < 6; ++hit)
                bytes[(bytes.size() - 8000 + random() % 9000) % bytes.size()] = static_cast<char>(random());
            refused += failureCode([&] { findIncompatibility(readTfLite(bytes, "x")); }) == "nothing thrown" ? 0 : 1;
        }
        QVERIFY(refused > 0 && refused < 300);
    }

    void eventsAreKnownByIndexNameAndPreset()
    {
        CHECK_TEXT(pmu::name(73), "ECC_SB1");
        CHECK_TEXT(pmu::metricName(40), "npu_axi0_rd_data_beat_received");
        CHECK_TEXT(pmu::metricName(5), "npu_active_cycles");
        QCOMPARE(pmu::parseEvents("40, axi1_rd_data_beat_received,NPU_ACTIVE,npu_idle_cycles"),
                 (std::vector{40, 62, 5, 2}));
        for (int index = 1; index < pmu::eventCount; ++index)
            QCOMPARE(pmu::parseEvents(pmu::name(index)), std::vector{index});
        for (const auto* hardwareCode : {"130", "0x82", "74", "-1", ""})
            CHECK_TEXT(failureCode([&] { pmu::parseEvents(hardwareCode); }), "unknown-event");
    }

    void eventsAreScheduledFourToAPass()
    {
        using Passes = std::vector<std::vector<int>>;
        QCOMPARE(pmu::schedule({40, 62, 5, 2, 0, 45, 40}), (Passes{{40, 62, 5, 2}, {45}}));
        QCOMPARE(pmu::schedule({3, 4, 6, 5, 2}), (Passes{{5, 2, 3, 4}, {6}}));
        QCOMPARE(pmu::schedule(pmu::parseEvents("all")).size(), 19U);
    }
};

QTEST_GUILESS_MAIN(TestModels)
#include "tst_models.moc"
