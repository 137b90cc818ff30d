#include "core/accelerators/ethos/qread.h"
#include "core/model/tflite_reader.h"
#include "tests/boards/second_npu.h"
#include "tests/support/support.h"

#include <fmt/format.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

void addModelRows()
{
    QTest::addColumn<QString>("path");
    for (const auto* name : {"face_detection_ptq_vela", "face_landmark_ptq_vela", "iris_landmark_ptq_vela"})
        QTest::newRow(name) << QString::fromStdString(faceModel(name));
    QTest::newRow("sample") << QString::fromStdString(sampleModel("compiled/face_detector_vela"));
}

std::string payloadOf(const QString& path)
{
    return readTfLite(readFile(path.toStdString()), "").partitions.at(0).payload;
}

std::vector<standin::Command> kernelsOf(std::vector<standin::Command> commands)
{
    std::erase_if(commands, [](const auto& command) { return command.kind != standin::Command::Kind::Kernel; });
    return commands;
}

struct Answer {
    bool isInDoubt = false;
    /// The share of the cycles that went to another operation than they belong to.
    double misplaced = 0;
};

Answer answerFor(const std::string& payload, standin::FrontEnd frontEnd)
{
    const auto commands = standin::walkCommands(payload);
    std::mt19937 random(frontEnd.fetchBufferBytes + frontEnd.kernelsInFlight);
    std::vector<std::vector<TraceRecord>> printed(10, {TraceRecord{}});
    std::vector<NpuTrace> traces;
    for (auto& records : printed) {
        const auto execution = standin::runCommands(commands, frontEnd, random);
        for (const auto& poll : execution.polls)
            records.push_back({poll.cycles, poll.qread});
        traces.push_back(ownTrace(records, execution.cycles));
    }
    const auto traced = attributeCycles(decodeCommandStream(payload), traces);

    // Waiting for a DMA adds to what an operation is given, so only what it lacks is misplaced.
    const auto kernels = kernelsOf(commands);
    double lacking = 0;
    double total = 0;
    for (std::size_t index = 0; index < kernels.size(); ++index) {
        const auto cycles = static_cast<double>(kernels[index].cycles);
        lacking += std::max(0.0, cycles - traced.operations.at(index));
        total += cycles;
    }
    return {traced.isInDoubt, lacking / total};
}

} // namespace

/// The product against an NPU that knows nothing of it.
class TestRunAhead : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { REQUIRE_SHARED_DATA(); }

    void bothWalksFindTheSameKernels_data() { addModelRows(); }

    void bothWalksFindTheSameKernels()
    {
        QFETCH(QString, path);
        const auto walked = kernelsOf(standin::walkCommands(payloadOf(path)));
        const auto decoded = decodeCommandStream(payloadOf(path)).kernels();
        QVERIFY(walked.size() >= 3);
        QCOMPARE(decoded.size(), walked.size());
        for (std::size_t index = 0; index < walked.size(); ++index) {
            QCOMPARE(decoded[index].offset, walked[index].offset);
            QCOMPARE(static_cast<std::uint64_t>(decoded[index].macs), walked[index].macs);
        }
    }

    void aLeadThatIsTriedGivesARightAndSureAnswer_data() { addModelRows(); }

    void aLeadThatIsTriedGivesARightAndSureAnswer()
    {
        QFETCH(QString, path);
        for (const std::size_t inFlight : {1, 2, 3}) {
            const auto answer = answerFor(payloadOf(path), {inFlight});
            QVERIFY(!answer.isInDoubt);
            CHECK_NEAR(answer.misplaced, 0, 0.03);
        }
    }

    void anyOtherRunAheadIsInDoubt_data() { addModelRows(); }

    void anyOtherRunAheadIsInDoubt()
    {
        QFETCH(QString, path);
        const std::vector<standin::FrontEnd> frontEnds{{4, 0},  {6, 0},   {12, 0},  {2, 16},
                                                       {2, 64}, {1, 128}, {3, 256}, {2, 1024}};
        for (const auto frontEnd : frontEnds) {
            const auto answer = answerFor(payloadOf(path), frontEnd);
            QVERIFY2(answer.isInDoubt && answer.misplaced > 0.05,
                     fmt::format("{} in flight and a buffer of {} misplace {}", frontEnd.kernelsInFlight,
                                 frontEnd.fetchBufferBytes, answer.misplaced)
                         .c_str());
        }
    }

    void aFewLayersThatEndTogetherAreInDoubt()
    {
        const auto payload = payloadOf(QString::fromStdString(sharedFile("cases/models/pad_left_out_vela.tflite")));
        QVERIFY(!answerFor(payload, {1}).isInDoubt);
        QVERIFY(answerFor(payload, {3}).isInDoubt);
    }
};

QTEST_GUILESS_MAIN(TestRunAhead)
#include "tst_run_ahead.moc"
