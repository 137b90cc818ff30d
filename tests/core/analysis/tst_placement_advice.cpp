#include "core/session/make_report.h"
#include "tests/support/support.h"

#include <fmt/format.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Twenty frames of 40 ms, of which the model takes 33.
ResultPtr traceOfModel(const std::string& messages, bool hasNpu)
{
    auto calls = messages;
    for (std::int64_t start = 0; start <= 800'000'000; start += 40'000'000)
        calls += fmt::format("C 1 1 {} {} 33000000 1 model /m/net.tflite\n", start, start + 33'000'000);
    auto run = fold({runHeader("app.py", RunSource::Application, "evk"), Event("trace", {}, calls), endEvent()});
    auto result = std::make_shared<Result>(*analyse(run));
    if (hasNpu)
        result->board = {.npu = NpuSpec{}, .delegate = "/usr/lib/libnpu.so"};
    return result;
}

ResultPtr aloneOnNpu(double milliseconds, const std::string& target = "evk")
{
    auto result = std::make_shared<Result>(Result{
        .id = "alone", .name = "net", .target = target, .status = RunStatus::Complete, .placement = Placement::Npu});
    result->metrics.set(metric::wallTimeMean, Value::measured(milliseconds));
    result->cpuOperators = {{"PAD", "pad", {}}};
    return result;
}

std::string adviceIds(const Results& results)
{
    std::vector<std::string> ids;
    for (const auto& advice : makeReport({.results = results}).advice)
        ids.push_back(advice.id);
    return joined(ids, " ");
}

const std::string noDelegate = "M 1 cpu-only /m/net.tflite\n";

} // namespace

class TestPlacementAdvice : public QObject {
    Q_OBJECT

private slots:
    void pricesAMissingDelegateAndDropsAdviceOnTheModel()
    {
        const Results results{aloneOnNpu(3), traceOfModel(noDelegate, true)};
        const auto advice = makeReport({.results = results}).advice.at(0);
        CHECK_TEXT(advice.title, "The application runs net on the CPU, not on the NPU");
        CHECK_CONTAINS(advice.evidence, "33.0 ms in the application, and 3.00 ms alone on the NPU");
        CHECK_CONTAINS(advice.nextStep, "load_delegate(\"/usr/lib/libnpu.so\")");
        CHECK_NEAR(*advice.gain, 30, 1e-9);
        CHECK_TEXT(adviceIds(results), "app-not-on-npu budget-missed");
    }

    void needsNoRunOfTheModel()
    {
        const auto advice = makeReport({.results = {traceOfModel(noDelegate, true)}}).advice.at(0);
        CHECK_TEXT(advice.id, "app-not-on-npu");
        CHECK_CONTAINS(advice.nextStep, "Measure the model alone");
    }

    void noticesAModelThatIsFarSlowerThanAlone()
    {
        const auto advice = makeReport({.results = {aloneOnNpu(3), traceOfModel("", true)}}).advice.at(0);
        CHECK_TEXT(advice.title, "net is 11 times slower in the application than alone");
    }

    void staysQuietWithoutCause()
    {
        for (const auto& results :
             {Results{traceOfModel(noDelegate, false)}, Results{aloneOnNpu(20), traceOfModel("", true)},
              Results{aloneOnNpu(35), traceOfModel(noDelegate, true)},
              Results{aloneOnNpu(3, "a faster board"), traceOfModel("", true)}}) {
            CHECK_CONTAINS(adviceIds(results), "models-limit");
            QVERIFY(!contains(adviceIds(results), "app-not-on-npu"));
        }
    }
};

QTEST_MAIN(TestPlacementAdvice)
#include "tst_placement_advice.moc"
