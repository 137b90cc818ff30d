#include "core/analysis/model/layer_tree.h"
#include "core/model/model_reader.h"
#include "core/readers/ort_profile.h"
#include "core/session/open_path.h"
#include "tests/support/large_models.h"
#include "tests/support/rig.h"

#include <set>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Gathers rows of a table with two rows, which lies in a file of its own. Any index but 0 and 1 is an error.
std::string gatherModel(const std::string& weights)
{
    const auto shape = message({{1, message({{2, "batch"}})}, {1, message({{2, "tokens"}})}});
    const auto indexes = message({{1, "indexes"}, {2, message({{1, message({{1, 7}, {2, shape}})}})}});
    const auto rows = message({{1, "rows"}, {2, message({{1, message({{1, 1}})}})}});
    const auto table =
        message({{1, 2}, {1, 64}, {2, 1}, {8, "table"}, {13, message({{1, "location"}, {2, weights}})}, {14, 1}});
    const auto node = message({{1, "table"}, {1, "indexes"}, {2, "rows"}, {3, "look up"}, {4, "Gather"}});
    return message(
        {{1, 7}, {7, message({{1, node}, {2, "g"}, {5, table}, {11, indexes}, {12, rows}})}, {8, message({{2, 13}})}});
}

Json runLocally(const Path& model, std::vector<std::string> options = {})
{
    const Scratch out;
    options.insert(options.begin(), {"run", "--board", "local", model, "--out", out.path(), "--runs", "20"});
    const auto outcome = runCli(options);
    if (outcome.status != 0)
        throw std::runtime_error(outcome.errors);
    return Json::parse(runCli({"report", out.path(), "--format", "json"}).output)["runs"].items().at(0);
}

} // namespace

class TestOnnx : public QObject {
    Q_OBJECT

private slots:
    void measuresEachNodeOnThisComputer()
    {
        REQUIRE_SHARED_DATA();
        const auto plain = runLocally(onnxModel(), {"--graph-optimisation", "disabled"});
        QCOMPARE(plain["layers"].items().size(), 12U);
        CHECK_TEXT(plain["board"]["runtime"]["name"].text(), "ONNX Runtime");
        double sum = numberOf(metricsFromJson(plain["not_attributed"].items().at(0)["metrics"]), "time");
        std::multiset<std::string> types;
        for (const auto& layer : plain["layers"].items()) {
            sum += numberOf(metricsFromJson(layer["metrics"]), "time");
            types.insert(layer["type"].text());
        }
        CHECK_NEAR(sum, numberOf(metricsFromJson(plain["metrics"]), "node_pass_time"), 1e-9);
        QCOMPARE(types.count("Conv"), 2U);
        QVERIFY(runLocally(onnxModel())["layers"].items().size() < 12);
        QVERIFY(std::ranges::none_of(filesUnder(home() / ".cache/npuscope"),
                                     [](const Path& file) { return file.extension() == ".json"; }));
    }

    void profilesALargeModelInFewerInferences()
    {
        const auto profileOf = [](int nodes) {
            const Scratch files;
            const auto outcome = runCli({"run", "--board", "local", files.write("chain.onnx", onnxChain(nodes)),
                                         "--out", files / "out", "--runs", "150", "--passes", "nodes"});
            if (outcome.status != 0)
                throw std::runtime_error(outcome.errors);
            return openPaths({files / "out"}).runs.at(0).run.passes.at(0).profile;
        };
        QCOMPARE(profileOf(50).runMilliseconds.size(), 30U);
        const auto large = profileOf(6000);
        QVERIFY(!large.runMilliseconds.empty() && large.runMilliseconds.size() < 20);
        QCOMPARE(large.nodes.size(), 6000U);
        CHECK_TEXT(large.nodes.back().name, "node5999");
    }

    void readsAProfileInAnyLayout()
    {
        const auto node = [](int microseconds) {
            return Json(Json::Object{{"cat", "Node"}, {"dur", microseconds}, {"name", "a,]\"}_kernel_time"}}).dump();
        };
        const auto run = Json(Json::Object{{"cat", "Session"}, {"dur", 9000}, {"name", "model_run"}}).dump();
        // A warm-up, two runs of two nodes with one name, and a run that is cut off.
        const std::vector events{node(7000), node(7000), run,        node(1000), node(4000),
                                 run,        node(2000), node(6000), run,        node(9000)};
        const auto oneLine = "[" + joined(events, ",") + "]";
        for (const auto& text : {"[\n" + joined(events, ",\n") + "\n]\n", oneLine, Json::parse(oneLine).dump(2)}) {
            const auto profile = readOrtProfile(text);
            QCOMPARE(profile.runMilliseconds, (std::vector{9.0, 9.0}));
            QCOMPARE(profile.nodes.size(), 2U);
            CHECK_TEXT(profile.nodes[0].name, "a,]\"}");
            QCOMPARE(profile.nodes[0].milliseconds, 1.5);
            QCOMPARE(profile.nodes[1].milliseconds, 5.0);
        }
        CHECK_TEXT(failureCode([] { readOrtProfile("[\n{\n\"cat\": }]"); }), "bad-json");
    }

    void setsDynamicDimensionsAndFeedsIndexes()
    {
        const Scratch files;
        files.write("table.data", std::string(2 * 64 * 4, '\0'));
        const auto model = files.write("gather.onnx", gatherModel("table.data"));
        CHECK_TEXT(runLocally(model)["outputs"].items().at(0)["shape"].dump(), "[1,1,64]");
        CHECK_TEXT(runLocally(model, {"--dim", "3", "--dim", "tokens=50"})["outputs"].items().at(0)["shape"].dump(),
                   "[3,50,64]");
        const auto indexes = files.write("indexes.raw", std::string(2 * 5 * 8, '\0'));
        CHECK_TEXT(runLocally(model, {"--dim", "batch=2,tokens=5", "--input", indexes})["status"].text(), "complete");
        QCOMPARE(runCli({"run", "--board", "local", model, "--out", files / "out", "--dim", "batch=-1"}).status, 2);
    }

    void refusesBadFiles()
    {
        const Scratch files;
        const auto whole = gatherModel("../secret");
        CHECK_TEXT(failureCode([&] { readModel(whole.substr(0, whole.size() / 2), "cut.onnx"); }), "damaged-model");
        CHECK_TEXT(failureCode([&] { readModel("", "empty.onnx"); }), "not-a-model");
        const auto outcome =
            runCli({"run", "--board", "local", files.write("a/m.onnx", whole), "--out", files / "out"});
        QCOMPARE(outcome.status, 2);
        CHECK_CONTAINS(outcome.errors, "outside its folder");
    }

    void lendsItsRuntimeToABoardWithoutOne()
    {
        REQUIRE_SHARED_DATA();
        Rig rig({.isAarch64 = true});
        rig.settings = {.runs = 1, .warmup = 0};
        const auto result = rig.measureOne(onnxModel());
        QCOMPARE(result->status, RunStatus::Complete);
        CHECK_CONTAINS(findingIds(*result), "runtime-lent");
        QCOMPARE(result->placement, Placement::Cpu);
        QVERIFY(!leafLayers(result->layers).empty());
    }

    void takesTurnsWithATfLiteModel()
    {
        REQUIRE_SHARED_DATA();
        Rig rig;
        rig.settings.interleaved = true;
        const auto results = rig.measure({onnxModel(), compiledSample()});
        CHECK_TEXT(results.at(0)->runtime.name, "ONNX Runtime");
        QCOMPARE(results.at(1)->placement, Placement::Npu);
        for (const auto& result : results)
            QVERIFY2(result->status == RunStatus::Complete && result->finding("interleaved"sv),
                     findingIds(*result).c_str());
    }
};

QTEST_GUILESS_MAIN(TestOnnx)
#include "tst_onnx.moc"
