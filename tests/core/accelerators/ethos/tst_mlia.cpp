#include "core/accelerators/ethos/mlia.h"
#include "core/analysis/model/layer_tree.h"
#include "core/session/open_path.h"
#include "core/writers/report.h"
#include "tests/support/rig.h"

using namespace npuscope;
using namespace npuscope::test;

namespace {

ResultPtr openSample(const std::string& name)
{
    return openResult(sharedFile("data/formats/mlia/schema-" + name + ".json"));
}

ResultPtr read(const std::string& text)
{
    const Scratch scratch;
    return openResult(scratch.write("mlia-output.json", text));
}

ResultPtr readResult(const std::string& members, const std::string& profile = "ethos-u65-256")
{
    return read(R"({"schema_version": "1.2.0", "target": {"profile_name": ")" + profile
                + R"("}, "results": [{"kind": "performance", )" + members + "}]}");
}

const Layer& leaf(const Result& result, std::size_t index)
{
    return result.layers.at(leafLayers(result.layers).at(index));
}

std::string violations(const std::string& document)
{
    const auto outcome =
        runProgram({NPUSCOPE_DEPS "/python/bin/python", NPUSCOPE_SOURCE "/tests/support/validate_mlia.py",
                    sharedFile("data/formats/mlia/schema")},
                   document);
    return outcome.output + outcome.errors;
}

} // namespace

class TestMlia : public QObject {
    Q_OBJECT

private slots:
    void readsTheRealPackagesOutput()
    {
        REQUIRE_SHARED_DATA();
        const auto result = openSample("1.2.0_vela_both_kws");
        const auto& metrics = result->metrics;
        CHECK_TEXT(result->name + ": " + result->estimator, "kws_ref_model: Vela 5.2.0 (Regor core)");
        QCOMPARE(numberOf(metrics, "total_cycles"), 56879.0);
        QCOMPARE(metrics["total_cycles"sv].origin(), Origin::Estimated);
        QCOMPARE(numberOf(metrics, "npu_time"), 0.056879);
        QCOMPARE(numberOf(metrics, "sram_memory_used"), 22192.0);
        QCOMPARE(numberOf(metrics, "axi1_read_bytes"), 43808.0 + 29920);
        QCOMPARE(numberOf(metrics, "accelerator_operator_percentage"), 100.0);
        QVERIFY(!metrics["cpu_utilization"sv] && metrics["cpu_utilization"sv].reason() != "not measured");
        QVERIFY(result->finding("mlia-advice"sv));

        // The plugin drops repeated rows; the rest of the total stays visible.
        QCOMPARE(numberOf(metrics, "layer_cycle_sum"), 56327.0);
        QCOMPARE(numberOf(result->layers.back().metrics, "op_cycles"), 56879.0 - 56327);
        QCOMPARE(leafLayers(result->layers).size(), 12U);
        CHECK_TEXT(leaf(*result, 11).type, "Softmax");
        CHECK_CONTAINS(leaf(*result, 11).metrics["util_mac_percentage"sv].reason(), "no aggregation policy");
    }

    void theOlderPluginsTotalsAreSummed()
    {
        REQUIRE_SHARED_DATA();
        for (const auto* name : {"1.0.0_vela_performance_kws", "1.1.0_vela_performance_kws"}) {
            const auto result = openSample(name);
            // Each of the 42 rows is truncated to a whole number.
            CHECK_NEAR(numberOf(result->metrics, "total_cycles"), 52274, 42);
            QVERIFY(!result->metrics.find("op_cycles"sv));
            QVERIFY(result->finding("mlia-last-layer"sv));
            QCOMPARE(leafLayers(result->layers).size(), 42U);
            CHECK_TEXT(leaf(*result, 41).type + " " + leaf(*result, 41).name, "SOFTMAX Identity_shr30");
        }
        QCOMPARE(leafLayers(openSample("1.3.0_CONSTRUCTED_vela_performance_kws")->layers).size(), 12U);
    }

    void checksGiveReasonsInBothLayouts()
    {
        REQUIRE_SHARED_DATA();
        for (const auto& [name, count] :
             std::map<std::string, std::size_t>{{"1.0.0_vela_compatibility_toycar", 2},
                                                {"1.1.0_vela_compatibility_toycar", 2},
                                                {"1.2.0_vela_compatibility_face_detection", 3}}) {
            const auto operators = openSample(name)->cpuOperators;
            QCOMPARE(operators.size(), count);
            CHECK_TEXT(operators[0].type, "QUANTIZE");
            CHECK_CONTAINS(operators[0].reasons.at(0), "must have quantization parameters: Op has tensors");
        }
    }

    void readsTheAbridgedFragmentEvenInItsPage()
    {
        REQUIRE_SHARED_DATA();
        const auto page = sharedFile("background/mlia-outputs.txt");
        const auto text = readFile(page);
        const auto start = text.find("{\n\"schema_version\"");
        for (const auto& result :
             {read(text.substr(start, text.find("The complete document") - start)), openResult(page)}) {
            QCOMPARE(numberOf(result->metrics, "total_cycles"), 123456.0);
            QCOMPARE(numberOf(result->metrics, "inference_time"), 207.0);
            QCOMPARE(numberOf(leaf(*result, 0).metrics, "op_cycles"), 1000.0);
            CHECK_TEXT(result->npu.id, "ethos-u55-256");
        }
    }

    void rollsUpByPolicyAndCountsWorkOnce()
    {
        const auto breakdown = [](const char* entity, int cycles, int usage) {
            return QString(
                       R"({"entity_id": "%1", "metrics": [{"name": "op_cycles", "unit": "cycles", "value": %2, "aggregation": "sum"},
                {"name": "sram_usage", "unit": "bytes", "value": %3, "aggregation": "max"}, {"name": "odd", "unit": "x", "value": 1}]})")
                .arg(entity)
                .arg(cycles)
                .arg(usage)
                .toStdString();
        };
        const auto result = readResult(
            R"("producer": "vela", "metrics": [{"name": "total_cycles", "unit": "cycles", "value": 100}], "entities": [
            {"id": "m", "kind": "model", "name": "m", "child_ids": ["a", "b", "c"]}, {"id": "a", "kind": "source_operator", "name": "a"},
            {"id": "b", "kind": "source_operator", "name": "b", "parent_ids": ["g"]}, {"id": "c", "kind": "source_operator", "name": "c"},
            {"id": "g", "kind": "vela_performance_group", "name": "g", "child_ids": ["c"]}], "breakdowns": [)"
            + joined({breakdown("m", 90, 9), breakdown("a", 10, 7), breakdown("a", 20, 5), breakdown("g", 60, 9),
                      breakdown("b", 60, 9), breakdown("c", 60, 9)},
                     ",")
            + "]");
        QCOMPARE(leafLayers(result->layers).size(), 2U);
        QCOMPARE(numberOf(result->metrics, "layer_cycle_sum"), 90.0);
        QCOMPARE(numberOf(leaf(*result, 0).metrics, "sram_usage"), 7.0);
        QCOMPARE(numberOf(leaf(*result, 0).metrics, "share"), 30.0);
        QVERIFY(!leaf(*result, 0).metrics["odd"sv]);
        QCOMPARE(numberOf(leaf(*result, 1).metrics, "odd"), 1.0);
    }

    void corstoneCountersAreSimulated()
    {
        const auto result = readResult(
            R"("producer": "corstone-300", "metrics": [{"name": "npu_active_cycles", "unit": "cycles", "value": 90},
            {"name": "npu_idle_cycles", "unit": "cycles", "value": 10}, {"name": "npu_total_cycles", "unit": "cycles", "value": 100},
            {"name": "npu_axi0_rd_data_beat_received", "unit": "beats", "value": 30}, {"name": "npu_axi1_rd_data_beat_received", "unit": "beats", "value": 20}],
            "breakdowns": [{"name": "ADD", "location": "t", "metrics": [{"name": "op_cycles", "unit": "cycles", "value": "42.5"}]}])",
            "ethos-u55-128");
        QCOMPARE(numberOf(result->metrics, "npu_busy_share"), 90.0);
        QCOMPARE(result->metrics["axi_read_ratio"sv].origin(), Origin::Simulated);
        // A U55's beat is not the i.MX 93's 16 bytes, and the simulator has no clock.
        QCOMPARE(numberOf(result->metrics, "axi0_read_bytes"), 30.0 * 8);
        QVERIFY(!result->metrics["npu_time"sv]);
        QCOMPARE(numberOf(leaf(*result, 0).metrics, "op_cycles"), 42.5);
        QCOMPARE(leaf(*result, 0).metrics["op_cycles"sv].origin(), Origin::Estimated);
    }

    void wrongUnitsAreRepaired()
    {
        const auto metrics =
            readResult(R"("producer": "vela", "metrics": [{"name": "sram_memory_used", "unit": "bytes", "value": 21.5},
            {"name": "peak_activation_memory", "unit": "bytes", "value": 20752}, {"name": "batch_inference_time", "unit": "seconds", "value": 4.2}])")
                ->metrics;
        QCOMPARE(numberOf(metrics, "sram_memory_used"), 21.5 * 1024);
        QCOMPARE(numberOf(metrics, "inference_time"), 4.2);
    }

    void readsTheLegacyReport()
    {
        const auto result = read(R"({"target": {"target": "ethos-u65", "mac": 256},
            "performance_metrics": [{"metric": "NPU total cycles", "value": 500, "unit": "cycles"}, {"metric": "SRAM used", "value": 2, "unit": "KiB"}],
            "layerwise_metrics": [{"name": "conv", "tflite_operator": "CONV_2D", "op_cycles": 400}],
            "operators": [{"operator_name": "out", "operator_type": "GATHER", "placement": "CPU", "notes": [{"note": "CPU only operator"}]}],
            "advice": [{"advice_message": "Prune it."}]})");
        QCOMPARE(numberOf(result->metrics, "npu_total_cycles"), 500.0);
        QCOMPARE(numberOf(result->metrics, "sram_memory_used"), 2048.0);
        CHECK_TEXT(leaf(*result, 0).name, "conv");
        CHECK_TEXT(result->cpuOperators.at(0).reasons.at(0), "CPU only operator");
        CHECK_TEXT(result->finding("mlia-advice"sv)->message, "Prune it.");
    }

    void whatIsWrittenIsValidAndReadsBack()
    {
        REQUIRE_SHARED_DATA();
        const Rig rig;
        const auto measured = rig.measure({compiledSample(), rig.out / "absent.tflite"});
        const auto summary = analyse(openPaths({sharedFile("background/imx93-pmu-report.txt")}).runs.at(0).run);
        const auto estimated =
            openResult(sharedFile("data/formats/vela/arm-5.2.0/face_detection_ptq_summary_Ethos_U65_High_End.csv"));
        for (const auto& original :
             {measured.at(0), measured.at(1), summary, estimated, openSample("1.2.0_vela_both_kws")}) {
            const auto document = writeMlia({{original}});
            CHECK_TEXT(violations(document), "valid");
            const auto again = read(document);
            for (const std::string_view name : {"npu_total_cycles", "wall_time_mean", "axi_read_ratio", "npu_time"}) {
                QCOMPARE(again->metrics[name].orZero(), original->metrics[name].orZero());
                QCOMPARE(again->metrics[name].origin(), original->metrics[name].origin());
            }
            CHECK_NEAR(again->metrics["layer_cycle_sum"sv].orZero(), original->metrics["layer_cycle_sum"sv].orZero(),
                       1e-3);
            QCOMPARE(again->cpuOperators.size(), original->cpuOperators.size());
        }
        CHECK_CONTAINS(violations(R"({"schema_version": "1.3.0"})"), "is a required property");
        CHECK_TEXT(failureCode([&] { writeMlia({{summary, estimated}}); }), "one-model-only");
    }
};

QTEST_GUILESS_MAIN(TestMlia)
#include "tst_mlia.moc"
