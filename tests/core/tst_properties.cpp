#include "core/analysis/application/chosen_frame.h"
#include "core/analysis/application/what_if.h"
#include "core/analysis/model/layer_tree.h"
#include "core/events/sha256.h"
#include "core/session/run_file.h"
#include "tests/fuzz/parsers.h"
#include "tests/support/rig.h"

#include <fmt/format.h>

#include <QCryptographicHash>

#include <random>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Seeded from NPUSCOPE_SEED, so that other cases can be tried and a failure repeated.
std::size_t below(std::size_t end)
{
    static std::mt19937 random(qEnvironmentVariableIntValue("NPUSCOPE_SEED"));
    return random() % end;
}

/// Calls that fill part of an interval, some of them marks with more inside.
std::string randomCalls(std::size_t start, std::size_t end, int depth)
{
    static const std::vector<std::string> kinds{"capture read",     "model /a.tflite", "model /b.onnx",
                                                "drawing cv2.line", "stage x",         "stage y"};
    std::string lines;
    for (auto time = start + below(1000); time + 2 < end; time += 1 + below(100'000)) {
        const auto length = 1 + below(std::min<std::size_t>(end - time - 1, 9'000'000));
        const auto& kind = kinds[below(kinds.size())];
        lines += fmt::format("C 1 1 {} {} {} 1 {}\n", time, time + length, length, kind);
        if (kind.starts_with("stage") && depth < 3)
            lines += randomCalls(time + 1, time + length, depth + 1);
        time += length;
    }
    return lines;
}

void checkAddsUp(const FrameTime& frame)
{
    double sum = numberOf(frame.metrics, "unattributed_time");
    QVERIFY(sum > -1e-9);
    for (const auto& stage : frame.stages) {
        QVERIFY(numberOf(stage.metrics, "time") > -1e-9);
        sum += numberOf(stage.metrics, "time");
    }
    CHECK_NEAR(sum, numberOf(frame.metrics, "frame_time"), 1e-9);
}

} // namespace

class TestProperties : public QObject {
    Q_OBJECT

private slots:
    void aFramesPartsAddUp()
    {
        for (int round = 0; round < 50; ++round) {
            const auto lines = fmt::format("M 1 source {} {} x\n", round % 2 ? "camera" : "file", 5 + below(100))
                + randomCalls(0, 400'000'000, 0);
            const auto trace = analyse(fold({runHeader("a", RunSource::Application, ""), Event("trace", {}, lines)}));
            for (std::size_t index = 0; index < trace->application->frames.size(); ++index)
                checkAddsUp(tracedFrame(trace, {FrameChoice::Statistic::One, index}, 30, {}));
            const auto mean = tracedFrame(trace, {}, 30, {});
            checkAddsUp(supposeFrame(
                mean, {{mean.stages.at(below(mean.stages.size())).name, below(50), {}, static_cast<int>(1 + below(3))}},
                {}));
        }
    }

    void aRunCutAtAnyByteOpensAndItsLayersAddUp()
    {
        Rig rig;
        rig.settings.runs = 10;
        rig.measureOne(compiledSample());
        const auto bytes = readFile(filesUnder(rig.out.path()).at(0));
        const auto header = bytes.find('\n') + 1;
        CHECK_TEXT(failureCode([&] { readRun(bytes.substr(0, header - 1)); }), "damaged-run");
        double samples = 0;
        // Every byte at both ends, and random ones through the bulk between.
        for (auto length = header; length < bytes.size(); length += length < header + 300 || length + 20 > bytes.size()
                 ? 1
                 : 1 + below(std::min(bytes.size() / 60, (bytes.size() - length) / 2))) {
            const auto result = analyse(readRun(std::string_view(bytes).substr(0, length)));
            QCOMPARE(result->status, RunStatus::Partial);
            QVERIFY(result->metrics["samples"sv].orZero()
                    >= std::exchange(samples, result->metrics["samples"sv].orZero()));
            double share = result->layers.empty() ? 100 : 0;
            for (const auto index : rankedParts(result->layers))
                share += numberOf(result->layers[index].metrics, "share");
            CHECK_NEAR(share, 100, 1e-6);
        }
        QCOMPARE(samples, 10.0);
    }

    void damagedInputIsReadOrRefused()
    {
        REQUIRE_SHARED_DATA();
        for (const auto& target : fuzzTargets()) {
            const auto examples = examplesOf(target);
            QVERIFY2(!examples.empty(), target.name.c_str());
            for (int round = 0; round < 40; ++round) {
                auto bytes = examples[below(examples.size())];
                for (int damage = 0; damage < 3 && !bytes.empty(); ++damage)
                    bytes.replace(below(bytes.size()), below(2) * below(200),
                                  std::array{"", "-", "99999999999999999999", "\n", "0", ","}[below(6)]);
                try {
                    failureCode([&] { target.read(bytes); });
                } catch (const std::exception& error) {
                    QFAIL((target.name + " threw " + error.what()).c_str());
                }
            }
        }
    }

    void hashesAsQtDoes()
    {
        for (std::string bytes; bytes.size() < 300; bytes += static_cast<char>(below(256)))
            CHECK_TEXT(sha256(bytes),
                       QCryptographicHash::hash(QByteArray::fromStdString(bytes), QCryptographicHash::Sha256)
                           .toHex()
                           .toStdString());
    }
};

QTEST_GUILESS_MAIN(TestProperties)
#include "tst_properties.moc"
