#include "core/accelerators/ethos/layer_map.h"
#include "core/accelerators/ethos/state.h"
#include "core/accelerators/ethos/stream_graph.h"
#include "core/analysis/model/layer_links.h"
#include "core/analysis/model/layer_tree.h"
#include "core/figures/inspection.h"
#include "core/figures/layers_figure.h"
#include "core/figures/operator_figures.h"
#include "core/model/model_reader.h"
#include "core/session/make_report.h"
#include "core/session/open_path.h"
#include "remote/jobs/estimate_job.h"
#include "tests/boards/ti/zoo.h"
#include "tests/support/large_models.h"
#include "tests/support/rig.h"

#include <fmt/format.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

using Edges = std::set<std::pair<int, int>>;

Edges edgesOf(const ModelGraph& graph)
{
    Edges edges;
    for (const auto& edge : graph.edges)
        edges.emplace(edge.from, edge.to);
    return edges;
}

ResultPtr lookedAt(const ModelInfo& model)
{
    return analyse(fold({runHeader("m", RunSource::Model, ""), toEvent(model)}));
}

ResultPtr measuredHere(const Path& model)
{
    const Scratch out;
    runCli({"run", "--board", "local", "--runs", "5", model, "--out", out.path()});
    return openResult(out.path());
}

void checkGraphAddsUp(const Result& result)
{
    const auto graph = graphOf(result);
    double time = numberOf(graph.remainder, "time");
    for (const auto& node : graph.nodes) {
        time += node.metrics["time"sv].orZero();
        QVERIFY2(node.layer >= 0 || !node.note.empty(), node.label.c_str());
        QVERIFY2(node.fusedInto < 0 || (!node.metrics["time"sv] && graph.nodes[node.fusedInto].layer >= 0),
                 node.label.c_str());
    }
    CHECK_NEAR(time, numberOf(result.layers.at(0).metrics, "time"), 1e-9);

    double listed = 0;
    const auto table = operatorsTable(result);
    const auto* title = result.isPredicted() ? "By Vela" : "Time";
    const auto column = std::ranges::find(table.columns, title, &Column::title) - table.columns.begin();
    for (const auto& row : table.rows)
        listed += row.cells.at(column).number.value_or(0);
    CHECK_NEAR(listed, time, 1e-9);
}

std::string factOf(const Inspection& inspection, const std::string& name)
{
    const auto found = std::ranges::find(inspection.facts, name, &Inspection::Fact::name);
    return found == inspection.facts.end() ? "missing" : found->value;
}

std::string onnxValue(const std::string& name, const std::vector<int>& shape)
{
    std::string sizes;
    for (const int size : shape)
        sizes += message({{1, size < 0 ? message({{2, "batch"}}) : message({{1, size}})}});
    return message({{1, name}, {2, message({{1, message({{1, 1}, {2, sizes}})}})}});
}

std::string onnxWeights(const std::string& name, const std::vector<int>& shape)
{
    std::string sizes;
    for (const int size : shape)
        sizes += message({{1, size}});
    return message({{5, sizes + message({{2, 1}, {8, name}})}});
}

std::string onnxNode(const std::string& type, const std::vector<std::string>& inputs, const std::string& output,
                     const std::map<std::string, std::vector<int>>& attributes = {})
{
    auto node = message({{2, output}, {4, type}});
    for (const auto& input : inputs)
        node += message({{1, input}});
    for (const auto& [name, values] : attributes) {
        auto attribute = message({{1, name}});
        for (const int value : values)
            attribute += message({{values.size() == 1 ? 3U : 8U, value}});
        node += message({{5, attribute}});
    }
    return message({{1, node}});
}

ModelInfo onnxModelOf(const std::string& nodes)
{
    const auto ends = message({{11, onnxValue("x", {-1, 3, 224, 224})}, {12, message({{1, "y"}})}});
    return readModel(message({{1, 7}, {7, nodes + ends}}), "m.onnx");
}

} // namespace

class TestNetwork : public QObject {
    Q_OBJECT

    Scratch m_runs;
    std::map<std::string, ResultPtr> m_estimates;

    ResultPtr estimateOf(const std::string& name)
    {
        auto& result = m_estimates[name];
        if (!result) {
            Board host(estimateTarget(), {}, {});
            result = estimate(host, {{{name, {faceModel(name)}}}, {}, m_runs / name}, {}).at(0);
        }
        return result;
    }

private slots:
    void preluIsTheFirstNewsOfTheLandmarkModels_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<int>("count");
        QTest::addColumn<int>("percent");
        QTest::newRow("face") << "face_landmark_ptq" << 23 << 54;
        QTest::newRow("iris") << "iris_landmark_ptq" << 53 << 61;
    }

    void preluIsTheFirstNewsOfTheLandmarkModels()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, model);
        QFETCH(int, count);
        QFETCH(int, percent);
        const auto result = estimateOf(model.toStdString());
        const auto headline = fmt::format("PRELU takes over half of {} ({} %)", result->name, percent);
        CHECK_TEXT(layersFigure(result).title, headline);
        CHECK_TEXT(operatorsFigure(result).title, headline);
        const auto report = makeReport({.results = {result}});
        CHECK_TEXT(trimmed(lines(writeText(report)).at(2)), headline + ".");

        const auto& advice = report.advice.at(0);
        CHECK_TEXT(advice.id, "costly-operator-type");
        CHECK_TEXT(advice.title, headline);
        CHECK_CONTAINS(advice.evidence, "elementwise operations");
        QCOMPARE(std::ssize(advice.layers), count);
        QVERIFY(*advice.gain > 0 && *advice.gain < *result->headlineTime());

        const auto run = Json::parse(writeJson(report))["runs"].items().at(0);
        CHECK_TEXT(run["operator_types"].items().at(0)["type"].text(), "PRELU");
        QCOMPARE(run["operator_types"].items().at(0)["count"].smallInteger(), count);
        const auto original = readModel(readFile(faceModel(result->name)), "m.tflite");
        QCOMPARE(run["graph"]["nodes"].items().size(), original.nodes.size());
        CHECK_TEXT(run["graph"]["nodes"].items().at(2)["name"].text(), original.nodes[2].name);
        checkGraphAddsUp(*result);
    }

    void aModelOfConvolutionsHasNoCostlyConvolution()
    {
        REQUIRE_SHARED_DATA();
        const auto result = estimateOf("face_detection_ptq");
        CHECK_TEXT(layersHeadline(*result), "CONV_2D takes 35 % of face_detection_ptq");
        for (const auto& type : operatorTypesOf(*result))
            QVERIFY2(!isCostly(type, *result) || type.type == "ADD" || type.type == "PAD", type.type.c_str());
        checkGraphAddsUp(*result);
    }

    void anEstimateSaysWhenItsLayersAreNotTheNews()
    {
        REQUIRE_SHARED_DATA();
        const Scratch out;
        runCli({"estimate", sharedFile("cases/models/lone_reshape.tflite"), "--out", out / "hosted"});
        const auto hosted = openResult(out / "hosted");
        CHECK_TEXT(layersHeadline(*hosted), "The host takes 83 % of the predicted time for lone_reshape");
        CHECK_CONTAINS(operatorsFigure(hosted).title, "of the NPU's time for lone_reshape");
        QCOMPARE(graphOf(*hosted).remainder[metric::share].origin(), Origin::Estimated);

        runCli({"estimate", sharedFile("data/formats/models/ad01_int8.tflite"), "--out", out / "dense"});
        const auto text = runCli({"report", out / "dense"}).output;
        CHECK_CONTAINS(text, "A fully connected layer uses each weight once");
        QVERIFY(!contains(text, "depthwise") && !contains(text, "stride"));
    }

    void theInspectorKnowsAnOperator()
    {
        REQUIRE_SHARED_DATA();
        const auto result = estimateOf("face_landmark_ptq");
        const auto graph = graphOf(*result);
        const auto stem = inspect(*result, graph, partsOfNode(graph, 1));
        CHECK_TEXT(stem.title, "#1 CONV_2D 96×96×16");
        CHECK_TEXT(factOf(stem, "Kernel") + " " + factOf(stem, "Stride"), "3×3 2×2");
        CHECK_TEXT(factOf(stem, "Input"), "192×192×3");
        CHECK_TEXT(factOf(stem, "Output"), "96×96×16 int8");
        // 16 × 3 × 3 × 3 weights, and 16 biases of 4 bytes.
        CHECK_TEXT(factOf(stem, "Weights"), "496 B");
        CHECK_TEXT(factOf(stem, "MACs"), "3,981,312");
        CHECK_TEXT(stem.groups.at(0).links.at(0).text, "#0 QUANTIZE 192×192×3");
        CHECK_TEXT(stem.groups.at(1).links.at(0).text, "#2 PRELU 96×96×16");
        QVERIFY(partsOfLayers(*result, partsOfNode(graph, 1).layers) == partsOfNode(graph, 1));

        const auto conversion = inspect(*result, graph, partsOfNode(graph, 0));
        CHECK_TEXT(factOf(conversion, "Runs on"), "CPU");
        CHECK_CONTAINS(conversion.note, "quantization parameters");
    }

    void groupingByTypeKeepsTheWhole()
    {
        REQUIRE_SHARED_DATA();
        const auto result = estimateOf("face_landmark_ptq");
        const auto chart =
            std::get<std::shared_ptr<const FlameChart>>(layersFigure(result, {FlameOrder::ByType}).chart);
        CHECK_NEAR(chart->extent(), numberOf(result->layers[0].metrics, "time"), 1e-9);
        const auto first = chart->rows.at(1).at(0);
        CHECK_TEXT(chart->items[first.item].label, "23 × PRELU");
        CHECK_NEAR(first.end / chart->extent(), 0.538, 0.001);
        QCOMPARE(layersOfItem(*result, *chart, first.item).size(), 23U);
    }

    /// The original's own edges are the truth, and the command stream knows nothing of them.
    void aCommandStreamGivesTheOriginalsEdges()
    {
        REQUIRE_SHARED_DATA();
        const auto truth = edgesOf(graphOf(*estimateOf("face_landmark_ptq")));
        const auto run = std::move(openPaths({m_runs / "face_landmark_ptq"}).runs.at(0).run);
        const auto streams = decodeStreams(*run.model);
        const auto map = mapLayers(streams, ethosState(run).compilation);
        const auto operatorOf = [&](std::size_t kernel) {
            return map.layers[map.operations[0][kernel]].number.value_or(-1);
        };
        const auto links = linkKernels(streams.at(0));
        Edges found;
        for (std::size_t kernel = 0; kernel < links.size(); ++kernel) {
            for (const int producer : links[kernel].producers) {
                const std::pair edge(operatorOf(producer), operatorOf(kernel));
                if (edge.first >= 0 && edge.second >= 0 && edge.first != edge.second)
                    found.insert(edge);
            }
        }
        QVERIFY2(found.size() >= truth.size() * 9 / 10, std::to_string(found.size()).c_str());
        for (const auto& edge : found)
            QVERIFY2(truth.contains(edge), fmt::format("{} → {}", edge.first, edge.second).c_str());
    }

    void aBoardsTimesLieOnTheOriginalOrOnTheCommands()
    {
        const Rig rig;
        const auto named = rig.measureOne(sampleModel("face_detector"));
        checkGraphAddsUp(*named);
        const auto graph = graphOf(*named);
        QCOMPARE(graph.nodes.size(), readModel(readFile(sampleModel("face_detector")), "m.tflite").nodes.size());
        QCOMPARE(graph.partitions.size(), 1U);
        QVERIFY(graph.nodes[0].placement == Placement::Cpu && graph.nodes[0].metrics["time"sv]);
        QVERIFY(graph.nodes[1].partition == 0 && graph.nodes[1].metrics["op_cycles"sv].origin() == Origin::Sampled);
        CHECK_TEXT(graph.model->nodes[1].activation, "RELU");

        const auto unnamed = rig.measureOne(compiledSample());
        checkGraphAddsUp(*unnamed);
        const auto commands = graphOf(*unnamed);
        QCOMPARE(commands.nodes.size(), streamOf(compiledSample()).kernels().size() + 3);
        CHECK_CONTAINS(commands.gaps.at(0), "Give the original model");
        QVERIFY(edgesOf(commands).contains({0, 1}) && commands.nodes[1].metrics["op_cycles"sv]);
    }

    void tiLayersAreLinkedByTheirInputs()
    {
        REQUIRE_SHARED_DATA();
        const Rig rig({.soc = Soc::Am62a});
        const Scratch files;
        const auto expected = zoo::midas(files / "midas");
        const auto result = rig.measureOne(files / "midas");
        checkGraphAddsUp(*result);
        const auto graph = graphOf(*result);
        QCOMPARE(graph.nodes.size(), expected.size());
        // The netLog's row 11 reads the ids 10 and 7, and the input's data layer is no node.
        CHECK_TEXT(graph.nodes.at(10).label, "#11 EltWise 32×64×64");
        QVERIFY(edgesOf(graph).contains({9, 10}) && edgesOf(graph).contains({6, 10}));
        QCOMPARE(graph.inputs.at(0).nodes, std::vector{0});
        QCOMPARE(graph.outputs.at(0).nodes, std::vector{static_cast<int>(graph.nodes.size()) - 1});
        CHECK_TEXT(result->layers[graph.nodes[10].layer].name, "567");

        zoo::twoSubgraphs(files / "two", onnxModel());
        const auto two = rig.measureOne(files / "two");
        checkGraphAddsUp(*two);
        QCOMPARE(graphOf(*two).partitions.size(), 2U);
    }

    void operatorsThatOnnxRuntimeFusedShareOneTime()
    {
        REQUIRE_SHARED_DATA();
        const auto result = measuredHere(onnxModel());
        checkGraphAddsUp(*result);
        const auto graph = graphOf(*result);
        QCOMPARE(graph.nodes.size(), 12U);
        CHECK_TEXT(graph.nodes[1].label, "#1 Conv 8×28×28");
        QVERIFY(graph.nodes[1].metrics["time"sv]);
        QCOMPARE(graph.nodes[2].fusedInto, 1);
        QCOMPARE(graph.nodes[3].fusedInto, 1);
        QCOMPARE(graph.model->nodes[5].macs, 16.0 * 14 * 14 * 8 * 5 * 5);
    }

    void onnxShapesAreInferred()
    {
        const auto model = onnxModelOf(
            onnxWeights("w", {64, 3, 7, 7}) + onnxWeights("fc", {10, 128})
            + onnxNode("Conv", {"x", "w"}, "a", {{"strides", {2, 2}}, {"pads", {3, 3, 3, 3}}})
            + onnxNode("MaxPool", {"a"}, "b", {{"kernel_shape", {3, 3}}, {"strides", {2, 2}}, {"ceil_mode", {1}}})
            + onnxNode("Concat", {"b", "b"}, "c", {{"axis", {-3}}}) + onnxNode("GlobalAveragePool", {"c"}, "d")
            + onnxNode("Mul", {"d", "c"}, "e") + onnxNode("Transpose", {"e"}, "f", {{"perm", {0, 2, 3, 1}}})
            + onnxNode("Flatten", {"d"}, "g") + onnxNode("Gemm", {"g", "fc"}, "y", {{"transB", {1}}}));
        std::vector<std::string> shapes;
        shapes.reserve(model.nodes.size());
        for (const auto& node : modelFromEvent(toEvent(model)).nodes)
            shapes.push_back(describeShape(node.outputShape));
        CHECK_TEXT(joined(shapes, " "),
                   "?×64×112×112 ?×64×56×56 ?×128×56×56 ?×128×1×1 ?×128×56×56 ?×56×56×128 ?×128 ?×10");
        QCOMPARE(model.nodes[0].macs, 64.0 * 112 * 112 * 3 * 7 * 7);
        QCOMPARE(model.nodes[0].weightBytes, 64 * 3 * 7 * 7 * 4);
        QCOMPARE(model.nodes[7].macs, 1280.0);
    }

    void oddModelsAreDrawnOrExplained()
    {
        const auto gapsOf = [](const ModelInfo& model) { return joined(graphOf(*lookedAt(model)).gaps, " "); };
        CHECK_CONTAINS(gapsOf(onnxModelOf("")), "has no operators");
        const auto cycle = onnxModelOf(onnxNode("Add", {"x", "y"}, "a") + onnxNode("Relu", {"a"}, "y"));
        CHECK_CONTAINS(gapsOf(cycle), "damaged: #0 Add reads a tensor that nothing before it writes");
        QVERIFY(edgesOf(graphOf(*lookedAt(cycle))) == Edges({{0, 1}}));
        auto forged = cycle;
        forged.nodes[1].inputs = {{.node = 7}, {.node = 1}, {.modelInput = 9}};
        forged.nodes[1].modelOutputs = {-3, 5};
        CHECK_CONTAINS(gapsOf(forged), "like 1 more");
        CHECK_CONTAINS(gapsOf(readModel(onnxChain(mostGraphNodes + 1), "m.onnx")), "up to 20,000");

        REQUIRE_SHARED_DATA();
        const auto shared = [](const std::string& name) {
            return readModel(readFile(sharedFile("cases/models/" + name)), name);
        };
        CHECK_CONTAINS(gapsOf(shared("mww_vad.tflite")), "CALL_ONCE stands for the 8 operators");
        CHECK_CONTAINS(gapsOf(shared("multi_signature_model.tflite")),
                       "the signature add alone. The file has 2 other subgraphs");
        for (const auto& file : filesUnder(sharedFile(""))) {
            if (hasModelExtension(file.string()))
                QVERIFY2(!contains(gapsOf(readModel(readFile(file), file.filename())), "damaged"), file.c_str());
        }
    }

    void layersWithoutTypesAreChartedOneByOne()
    {
        REQUIRE_SHARED_DATA();
        const auto figure = operatorsFigure(openResult(sharedFile("data/tidl/layer_cycles/c7x_remote_log_17col.log")));
        CHECK_CONTAINS(std::get<BarChart>(figure.chart).rows.at(0).label, "Layer 0");
    }

    void aLayerIsNotLinkedToAnOperatorThatTheSourceLacks()
    {
        Result result{.sourceModel = std::make_shared<ModelInfo>(),
                      .layers = {{.level = Layer::Level::Model},
                                 {.parent = 0, .name = "a", .type = "ADD", .detail = "8×8", .operators = {0}}}};
        linkLayers(result);
        QVERIFY(result.layers[1].operators.empty());
        CHECK_TEXT(result.layers[1].label, "#0 ADD 8×8");

        result.model = std::make_shared<ModelInfo>(ModelInfo{.partitions = {{}}});
        result.layers[1].operators = {5};
        linkLayers(result);
        QVERIFY(result.layers[1].operators.empty());
    }

    void olderRunsSayWhatTheyLack()
    {
        const auto result = openResult(NPUSCOPE_SOURCE "/tests/data/format-1/workspace/runs/face_detector.npus");
        const auto graph = graphOf(*result);
        QVERIFY(graph.edges.size() >= graph.nodes.size());
        CHECK_CONTAINS(graph.gaps.at(0), "Run the model again");
        checkGraphAddsUp(*result);
        CHECK_CONTAINS(
            graphOf(*openResult(NPUSCOPE_SOURCE "/tests/data/format-1/workspace/runs/blazeface.npus")).gaps.at(0),
            "does not hold its model's operators");
    }
};

QTEST_MAIN(TestNetwork)
#include "tst_network.moc"
