#include "core/accelerators/ethos/tool_output.h"
#include "core/session/open_path.h"
#include "tests/support/support.h"

using namespace npuscope;
using namespace npuscope::test;

namespace {

Path capture(const std::string& name)
{
    return sharedFile("data/ethos-u/delegate-output/" + name);
}

ResultPtr importText(const std::string& text, const SuppliedFacts& supplied = {.events = {{40, 62, 5, 2}}})
{
    auto run = fold(importDelegateLog("log", text, ""));
    checkSuppliedFacts(run, supplied);
    fold(run, toEvent(supplied));
    return analyse(run);
}

std::string reading(int cycles, const std::string& counts = "10 20 900 50")
{
    return "Ethos_u PMUs : [ " + counts + " ]\nEthos-u cycle counter: " + std::to_string(cycles) + "\n";
}

} // namespace

class TestDelegateLog : public QObject {
    Q_OBJECT

private slots:
    void namesCountsFromTheOtherStream()
    {
        REQUIRE_SHARED_DATA();
        for (const auto* name : {"counters.stdout", "counters.stderr"}) {
            const auto result = openResult(capture(name));
            QCOMPARE(result->status, RunStatus::Complete);
            QCOMPARE(numberOf(result->metrics, "samples"), 3.0);
            QCOMPARE(numberOf(result->metrics, "npu_axi0_rd_data_beat_received"), 40007.0);
            QCOMPARE(numberOf(result->metrics, "npu_axi1_rd_data_beat_received"), 62007.0);
            QCOMPARE(numberOf(result->metrics, "npu_active_cycles"), 5007.0);
            QCOMPARE(numberOf(result->metrics, "npu_idle_cycles"), 2007.0);
            QCOMPARE(numberOf(result->metrics, "npu_time"), 1.0);
            QVERIFY(result->metrics["npu_time"sv].restsOnAssumedClock());
            QVERIFY(!result->metrics["wall_time_mean"sv]);
        }
    }

    void sumsTheOperatorsOfOneInference()
    {
        REQUIRE_SHARED_DATA();
        const auto result = openResult(capture("two_operators.stdout"));
        QCOMPARE(numberOf(result->metrics, "samples"), 2.0);
        QCOMPARE(numberOf(result->metrics, "npu_total_cycles"), 2e6);
        QCOMPARE(numberOf(result->metrics, "npu_axi0_rd_data_beat_received"), 80014.0);
    }

    void failuresAreDiagnosed()
    {
        REQUIRE_SHARED_DATA();
        for (const auto& [file, id] :
             std::map<std::string, std::string>{{"npu_error.stdout", "npu-error"},
                                                {"no_device.stderr", "no-device"},
                                                {"timeout.stderr", "npu-timeout"},
                                                {"old_vela_rejected.stderr", "old-vela-model"}}) {
            const auto result = openResult(capture(file));
            CHECK_TEXT(result->findings.at(0).id, id);
            QCOMPARE(result->status, RunStatus::Failed);
            QVERIFY(!result->metrics["npu_total_cycles"sv]);
        }
    }

    void aFolderGivesOneRunForEachPair()
    {
        REQUIRE_SHARED_DATA();
        const auto opened = openPaths({capture("")});
        QCOMPARE(opened.runs.size(), 9U);
        QVERIFY(opened.problems.empty());
    }

    void countsWithoutEventsAreNotGuessed()
    {
        const auto result = importText(reading(1000), {});
        QVERIFY(result->finding("events-unknown"sv));
        QVERIFY(!result->metrics["axi_read_ratio"sv]);
        QCOMPARE(numberOf(result->metrics, "pmu_counter_1"), 20.0);
    }

    void unusedSlotsAreSqueezedOut()
    {
        const auto log = "INFO: Ethosu delegate: pmu_event0 set to 0.\nINFO: Ethosu delegate: pmu_event2 set to 62.\n"
            + reading(1000, "77 0 0 0");
        QCOMPARE(numberOf(importText(log, {})->metrics, "npu_axi1_rd_data_beat_received"), 77.0);
        CHECK_TEXT(failureCode([&] { importText(log); }), "events-differ");
    }

    void noiseAroundTheLinesIsPassedOver()
    {
        const auto result = importText("frame 1\r\n[12:00:01.5] Ethos_u PMUs : [ 10 20 900 50 "
                                       "]\r\nhello\r\n[12:00:01.6] Ethos-u cycle counter: 1000\r\n"
                                       + reading(1200));
        QCOMPARE(numberOf(result->metrics, "npu_total_cycles"), 1100.0);
        QCOMPARE(numberOf(result->metrics, "axi_read_ratio"), 0.5);
    }

    void aCutNumberIsNotTakenForASmallOne()
    {
        const auto whole = reading(1000) + reading(1002) + reading(1004);
        const auto cut = importText(whole.substr(0, whole.size() - 3));
        QCOMPARE(numberOf(cut->metrics, "npu_total_cycles"), 1001.0);
        QVERIFY(cut->finding("log-cut-off"sv));
        QVERIFY(importText("Ethos-u cycle counter: 10")->finding("log-cut-off"sv));
        QCOMPARE(numberOf(importText(whole.substr(0, whole.size() - 1))->metrics, "npu_total_cycles"), 1002.0);
    }

    void failedInferencesDoNotDiluteTheMean()
    {
        const auto result = importText(reading(1000) + reading(0, "0 0 0 0") + reading(1002));
        QCOMPARE(numberOf(result->metrics, "npu_total_cycles"), 1001.0);
        QCOMPARE(result->status, RunStatus::Partial);
        QVERIFY(result->finding("npu-error"sv));
    }

    void countersThatMayHaveWrappedAreWithheld()
    {
        const auto result = importText("Ethos_u PMUs : [ 10 20 705032704 50 ]\nEthos-u cycle counter: 5000000800\n");
        QVERIFY(result->finding("counter-wrap"sv));
        QVERIFY(!result->metrics["npu_active_cycles"sv]);
        CHECK_NEAR(numberOf(result->metrics, "npu_time"), 5000.0008, 1e-6);
    }

    void twoModelsInOneLogAreRefused()
    {
        const auto log = "INFO: EthosuDelegate: 1 nodes delegated out of 4 nodes with 1 partitions.\n" + reading(5)
            + "INFO: EthosuDelegate: 1 nodes delegated out of 3 nodes with 1 partitions.\n" + reading(900);
        CHECK_TEXT(failureCode([&] { importText(log); }), "mixed-log");

        const std::string applied = "INFO: EthosuDelegate: 1 nodes delegated out of 4 nodes with 1 partitions.\n";
        CHECK_TEXT(failureCode([&] { importText(applied + applied + reading(1320) + reading(2610)); }), "mixed-log");
        QCOMPARE(numberOf(importText(applied + reading(1320) + applied + reading(1322))->metrics, "samples"), 2.0);
        QVERIFY(importText(reading(1320) + reading(2610))->finding("counts-vary"sv));
    }

    void aModelCompiledOnTheBoardPrintsOnceAPartition()
    {
        const auto result = importText("INFO: EthosuDelegate: 3 nodes delegated out of 3 nodes with 1 partitions.\n"
                                       + reading(1000) + reading(1001) + reading(1002));
        QCOMPARE(numberOf(result->metrics, "npu_total_cycles"), 1001.0);
    }

    void theApplicationsOwnErrorsAreNotTheNpus()
    {
        QCOMPARE(importText(reading(1000) + "ERROR: camera dropped a frame\n" + reading(1002))->status,
                 RunStatus::Complete);
    }

    void linesMayEndInACarriageReturnAlone()
    {
        auto text = reading(1000) + reading(1002);
        std::ranges::replace(text, '\n', '\r');
        QCOMPARE(numberOf(importText(plainText(text))->metrics, "npu_total_cycles"), 1001.0);
    }
};

QTEST_GUILESS_MAIN(TestDelegateLog)
#include "tst_delegate_log.moc"
