#include "core/analysis/advice/advice.h"
#include "core/analysis/application/chosen_frame.h"
#include "core/analysis/compare/budget.h"
#include "core/writers/markdown.h"
#include "tests/support/support.h"

using namespace npuscope;
using namespace npuscope::test;

namespace {

ResultPtr given(const std::string& name, const std::vector<std::pair<std::string, double>>& figures)
{
    Metrics metrics;
    for (const auto& [metric, value] : figures)
        metrics.set(metric, Value::measured(value));
    return analyse(fold({runHeader(name, RunSource::Report, "r"), givenEvent(metrics), endEvent()}));
}

std::string idsOf(const std::vector<Advice>& list)
{
    std::vector<std::string> ids;
    std::ranges::transform(list, std::back_inserter(ids), &Advice::id);
    return joined(ids, " ");
}

std::string adviceFor(double modelTime, const std::string& frame)
{
    const Results results{given("net", {{"wall_time_mean", modelTime}})};
    return idsOf(advise(results, analyseFrame(frameFromJson(Json::parse(frame)), results)));
}

} // namespace

class TestAdvice : public QObject {
    Q_OBJECT

private slots:
    void findsWhatLimitsTheFrame()
    {
        CHECK_TEXT(
            adviceFor(
                5,
                R"({"fps": 20, "source": "file", "stages": [{"model": "net"}, {"name": "drawing", "ms": 12}, {"name": "preprocessing", "ms": 6}]})"),
            "outside-models costly-drawing costly-preprocessing skip-frames budget-missed");
        CHECK_TEXT(
            adviceFor(40,
                      R"({"fps": 20, "source": "camera", "stages": [{"model": "net"}, {"name": "capture", "ms": 8}]})"),
            "models-limit skip-frames camera-size budget-missed");
        CHECK_TEXT(
            adviceFor(
                5, R"({"fps": 29.8, "source": "camera", "stages": [{"model": "net"}, {"name": "capture", "ms": 25}]})"),
            "budget-holds camera-limits");
    }

    void staysSilentWithoutData()
    {
        CHECK_TEXT(adviceFor(5, R"({"stages": [{"model": "net"}]})"), "");
        CHECK_TEXT(adviceFor(5, R"({"fps": 20, "stages": [{"model": "absent"}]})"), "budget-missed");
        CHECK_TEXT(idsOf(advise({given("few", {{"samples", 5}, {"wall_time_p50", 1}, {"wall_time_p95", 9}})}, {})), "");
        CHECK_TEXT(idsOf(advise({given("many", {{"samples", 50}, {"wall_time_p50", 1}, {"wall_time_p95", 9}})}, {})),
                   "noisy");
    }

    void withholdsAMemoryVerdictFromInconsistentCounts()
    {
        const auto withIdle = [](double idle) {
            return idsOf(advise({given("m",
                                       {{"npu_total_cycles", 1000},
                                        {"npu_active_cycles", 990},
                                        {"npu_idle_cycles", idle},
                                        {"npu_axi1_rd_data_beat_received", 200},
                                        {"npu_axi1_wr_data_beat_written", 0}})},
                                {}));
        };
        CHECK_TEXT(withIdle(5), "ddr-bound");
        CHECK_TEXT(withIdle(500), "");
    }

    void readsVelasLayers()
    {
        REQUIRE_SHARED_DATA();
        const auto result =
            openResult(sharedFile("data/formats/vela/arm-4.5.0/kws_ref_model_summary_Ethos_U65_High_End.csv"));
        const auto list = advise({result}, {});
        const auto heavy = std::ranges::find(list, "heavy-layers", &Advice::id);
        QVERIFY2(heavy != list.end(), idsOf(list).c_str());
        QVERIFY(*heavy->gain < *result->headlineTime() && heavy->gain.origin() >= Origin::Estimated);
        QVERIFY(
            std::ranges::is_sorted(list, std::greater(), [](const Advice& advice) { return advice.gain.orZero(); }));
    }

    void aBudgetFailsOnWhatIsMissing()
    {
        const Results results{given("a", {{"wall_time_mean", 2}}), given("b", {{"wall_time_mean", 4}})};
        const auto breaches = [&](const char* budget) { return checkBudget(parseBudget(budget), results, {}).size(); };
        QCOMPARE(breaches("wall_time_mean<=4"), 0U);
        QCOMPARE(breaches("wall_time_mean <= 3"), 1U);
        QCOMPARE(breaches("inferences_per_second>=300"), 1U);
        QCOMPARE(breaches("wall_time_p95<=100"), 2U);
        QCOMPARE(breaches("fps>=1"), 1U);
        CHECK_TEXT(failureCode([] { parseBudget("speed<=1"); }), "bad-budget");
    }

    void markdownKeepsTextAsText()
    {
        CHECK_TEXT(markdownText("<b>&|*x*\n[a](b) 顔"), "\\<b\\>\\&\\|\\*x\\* \\[a\\](b) 顔");
    }
};

QTEST_GUILESS_MAIN(TestAdvice)
#include "tst_advice.moc"
