#include "core/analysis/compare/comparison_warnings.h"
#include "core/model/input_shapes.h"
#include "core/model/tensor_data.h"
#include "core/writers/report.h"
#include "remote/jobs/idle_options.h"
#include "remote/jobs/local_tools.h"
#include "tests/boards/ti/zoo.h"
#include "tests/support/large_models.h"
#include "tests/support/pythons.h"
#include "tests/support/rig.h"

#include <QImage>

using namespace npuscope;
using namespace npuscope::test;

namespace {

using Words = std::vector<std::string>;

Path dynamicAdd()
{
    return sharedFile("cases/models/simple_add_dynamic_shape.tflite");
}

Path threeSignatures()
{
    return sharedFile("cases/models/multi_signature_model.tflite");
}

Outcome runHere(const Scratch& out, const Words& modelsAndOptions)
{
    Words words{"run", "--board", "local", "--out", out.path(), "--runs", "3"};
    words.insert(words.end(), modelsAndOptions.begin(), modelsAndOptions.end());
    return runCli(words);
}

ResultPtr measureHere(const Words& modelAndOptions)
{
    const Scratch out;
    if (const auto outcome = runHere(out, modelAndOptions); outcome.status != 0)
        throw std::runtime_error(outcome.errors);
    return openResult(out.path());
}

/// What the command line says as it refuses.
std::string refusalOf(const Words& modelsAndOptions, int status = 2)
{
    const Scratch out;
    const auto outcome = runHere(out, modelsAndOptions);
    return outcome.status == status ? outcome.errors : "status " + std::to_string(outcome.status);
}

std::string tensorsOf(const ResultPtr& result)
{
    return describeTensors(result->model->inputs) + " > " + describeTensors(result->model->outputs);
}

void runPython(const std::string& script, const Scratch& folder)
{
    const auto outcome = runProgram({toolsPython, "-c", "import numpy, os, sys; os.chdir(sys.argv[1])\n" + script,
                                     folder.path(), threeSignatures()});
    if (outcome.status != 0)
        throw std::runtime_error(outcome.errors);
}

/// The model of three signatures, in which `sub` takes any number of rows of four. With arrays of 7s and of 2s for it.
Path writeUnlikeSignatures(const Scratch& files)
{
    runPython(R"(import flatbuffers
from ai_edge_litert import schema_py_generated as schema
model = schema.ModelT.InitFromPackedBuf(open(sys.argv[2], "rb").read(), 0)
for tensor in model.subgraphs[2].tensors:
    tensor.shape, tensor.shapeSignature = [1, 4], [-1, 4]
builder = flatbuffers.Builder()
builder.Finish(model.Pack(builder), b"TFL3")
open("unlike.tflite", "wb").write(builder.Output())
numpy.save("sevens", numpy.full((6, 4), 7, "float32"))
numpy.save("twos", numpy.full((6, 4), 2, "float32"))
)",
              files);
    return files / "unlike.tflite";
}

/// A Relu of one image with its channels first, of any size.
std::string anySizeOnnxModel()
{
    const auto named = [](const char* name) { return message({{2, name}}); };
    const auto shape = message({{1, named("n")}, {1, message({{1, 3}})}, {1, named("h")}, {1, named("w")}});
    const auto type = message({{1, message({{1, 1}, {2, shape}})}});
    const auto graph = message({{1, message({{1, "image"}, {2, "out"}, {4, "Relu"}})},
                                {2, "g"},
                                {11, message({{1, "image"}, {2, type}})},
                                {12, message({{1, "out"}, {2, type}})}});
    return message({{1, 7}, {7, graph}, {8, message({{2, 13}})}});
}

} // namespace

class TestShapes : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_SHARED_DATA(); }

    void readsShapes()
    {
        QVERIFY(parseInputShapes({"a=b:0=1×3X96", "7"}) == (InputShapes{{"a=b:0", {1, 3, 96}}, {"", {7}}}));
        for (const auto* bad : {"x=", "x=1x0", "x=1x", "x=-1x3", "x=1,3", "x", "x=99999999999"})
            CHECK_TEXT(failureCode([&] { parseInputShapes({bad}); }), "bad-shape");
        CHECK_TEXT(failureCode([] { parseInputShapes({"x=1", "x=2"}); }), "bad-shape");
        const RunSettings settings{.shapes = {{"x", {2, 3}}}, .signature = "mul"};
        QVERIFY(settingsFromJson(toJson(settings)) == settings);
    }

    void dimensionsOfOneNameShareASize()
    {
        const ModelInfo model{.format = ModelFormat::Onnx,
                              .inputs = {{.name = "ids", .shape = {-1, -1}, .dimensionNames = {"batch", "tokens"}},
                                         {.name = "mask", .shape = {-1, -1}, .dimensionNames = {"", "tokens"}}}};
        const auto sized = sizeInputs(model, {{"ids", {2, 50}}}, {{"", 4}});
        CHECK_TEXT(describeTensors(withInputs(model, sized.inputs).inputs), "[2, 50] + [4, 50]");
        CHECK_TEXT(failureCode([&] {
                       withInputs(model, sizeInputs(model, {}, {{"", 1'000'000}}).inputs);
                   }),
                   "model-input");
    }

    void sizesATfLiteModel()
    {
        const auto stored = measureHere({dynamicAdd()});
        CHECK_TEXT(tensorsOf(stored), "[1, 128, 4] float32 + [1, 128, 4] float32 > [1, 128, 4] float32");
        const auto eight = measureHere({dynamicAdd(), "--dim", "8"});
        CHECK_TEXT(tensorsOf(eight), "[8, 128, 4] float32 + [8, 128, 4] float32 > [8, 128, 4] float32");
        // The file's shape of a node's output is that of a batch of one.
        CHECK_CONTAINS(writeJson({{stored}}), "128×4");
        QVERIFY(!contains(writeJson({{eight}}), "128×4"));
        CHECK_CONTAINS(joined(comparisonWarnings(*stored, *eight), " "),
                       "Input shape differs: [1, 128, 4] + [1, 128, 4] → [8, 128, 4] + [8, 128, 4].");
        CHECK_TEXT(tensorsOf(measureHere({dynamicAdd(), "--shape", "arg1=5x128x4"})),
                   "[1, 128, 4] float32 + [5, 128, 4] float32 > [5, 128, 4] float32");
        CHECK_CONTAINS(refusalOf({dynamicAdd(), "--shape", "arg0=5x64x4"}), "its input is arg0 [?, 128, 4]");
        CHECK_CONTAINS(refusalOf({dynamicAdd(), "--shape", "arg0=5x128x4", "--shape", "arg1=3x128x4"}, 1),
                       "cannot run the model at these input shapes");
    }

    void sizesAnOnnxModel()
    {
        const Scratch files;
        const auto model = files.write("any.onnx", anySizeOnnxModel());
        CHECK_CONTAINS(findingIds(*measureHere({model})), "default-shape");
        const auto shaped = measureHere({model, "--shape", "image=1x3x96x128"});
        CHECK_TEXT(tensorsOf(shaped), "[1, 3, 96, 128] float32 > [1, 3, 96, 128] float32");
        QVERIFY(!shaped->finding("default-shape"sv));

        QImage image(40, 30, QImage::Format_RGB888);
        image.fill(Qt::red);
        QVERIFY(image.save((files / "red.png").c_str()));
        CHECK_CONTAINS(tensorsOf(measureHere({model, "--input", files / "red.png"})), "> [1, 3, 30, 40]");
        CHECK_CONTAINS(tensorsOf(measureHere({model, "--input", files / "red.png", "--dim", "h=8"})),
                       "> [1, 3, 8, 40]");
    }

    void anInputFileSetsTheShape()
    {
        const auto result =
            measureHere({sharedFile("cases/unnamed_dims.onnx"), "--input", sharedFile("cases/unnamed_dims_input.npy")});
        CHECK_TEXT(describeTensors(result->model->inputs), "[1, 320] float32");

        const Scratch files;
        runPython("numpy.save('a', numpy.zeros((20, 30), 'float32'))", files);
        const auto shapeFor = [&](const std::string& bytes, const std::vector<int>& open) {
            return shapeOfTensorFile("a", bytes, {.type = "float32", .shape = open});
        };
        const auto array = readFile(files / "a.npy");
        QCOMPARE(shapeFor(array, {-1, -1, 30}), (std::vector{1, 20, 30}));
        QCOMPARE(shapeFor(array, {-1, -1, -1, 1}), (std::vector{1, 20, 30, 1}));
        CHECK_TEXT(failureCode([&] { shapeFor(array, {-1, 31}); }), "input-mismatch");
        QCOMPARE(shapeFor(std::string(48, '\0'), {-1, 4}), (std::vector{3, 4}));
        CHECK_TEXT(failureCode([&] { shapeFor(std::string(48, '\0'), {-1, -1}); }), "input-mismatch");
    }

    void saysWhichSignatureItTimed()
    {
        const Scratch out;
        CHECK_CONTAINS(runHere(out, {threeSignatures()}).output, "signature add (of add, mul, sub), at [10, 10]");
        const auto add = openResult(out.path());
        const auto mul = measureHere({threeSignatures(), "--signature", "mul"});
        CHECK_CONTAINS(writeText({{mul}}), "Signature  mul (of add, mul, sub)");
        const auto json = Json::parse(writeJson({{mul}}))["runs"].items().at(0);
        CHECK_TEXT(json["signature"].text(), "mul");
        CHECK_TEXT(joined(json["signatures"].texts(), " "), "add mul sub");
        CHECK_TEXT(json["layers"].items().at(0)["type"].text(), "MUL");
        CHECK_CONTAINS(joined(comparisonWarnings(*add, *mul), " "), "Signature differs: add → mul.");
    }

    void runsTheSignatureAtItsOwnShape_data()
    {
        QTest::addColumn<bool>("isThroughPython");
        QTest::newRow("C API") << false;
        QTest::newRow("Python") << true;
    }

    void runsTheSignatureAtItsOwnShape()
    {
        QFETCH(bool, isThroughPython);
        const Scratch files;
        Rig rig({.soc = isThroughPython ? Soc::Tda4vm : Soc::Imx93});
        rig.settings = {
            .runs = 1, .useNpu = false, .inputFiles = {files / "twos.npy", files / "sevens.npy"}, .signature = "sub"};
        const auto model = writeUnlikeSignatures(files);
        const auto result = rig.measureOne(model);
        QVERIFY2(result->status == RunStatus::Complete, writeText({{result}}).c_str());
        QCOMPARE(result->runtime.route.empty(), !isThroughPython);
        CHECK_TEXT(tensorsOf(result), "[6, 4] float32 + [6, 4] float32 > [6, 4] float32");
        // The file lists b before a, and the signature computes a - b.
        QVERIFY(std::ranges::count(result->recordedOutputs.outputs.at(0).sample, 5) == 24);

        rig.settings = {.runs = 1, .useNpu = false, .dimensions = {{"", 8}}};
        CHECK_CONTAINS(tensorsOf(rig.measureOne(dynamicAdd())), "> [8, 128, 4]");
        rig.settings = {.runs = 1, .useNpu = false, .shapes = {{"a", {2, 4}}, {"b", {3, 4}}}, .signature = "sub"};
        checkFails(rig.measureOne(model), "model-shape");
        rig.settings = {.runs = 1, .useNpu = false};
        const auto custom = rig.measureOne(sharedFile("cases/models/max_unpooling_2d.tflite"));
        checkFails(custom, "custom-operator");
        CHECK_CONTAINS(custom->findings.at(0).message, "custom operator LiteRtMaxUnpooling2D that");
    }

    void anOlderTfLiteRunsOnlyTheMainSubgraph()
    {
        const Scratch files;
        const std::string function = "TfLiteInterpreterGetSignatureRunner";
        auto bytes = readFile(localTfLiteLibrary());
        bytes.at(bytes.find(function + '\0')) = 'X';
        const auto library = files.write("libtensorflow-lite.so", bytes);
        CHECK_TEXT(measureHere({threeSignatures(), "--runtime-lib", library, "--signature", "add"})->model->signature,
                   "add");
        CHECK_CONTAINS(refusalOf({threeSignatures(), "--runtime-lib", library, "--signature", "mul"}, 1),
                       "only a model's main subgraph, since it lacks " + function);
    }

    void aCompilersFiguresAreNotClaimedForAnotherCall()
    {
        Rig rig;
        rig.settings.dimensions = {{"", 4}};
        checkFails(rig.measureOne(sharedFile("data/formats/models/kws_ref_model.tflite")), "fixed-shape");
        rig.settings = {.signature = "mul"};
        checkFails(rig.measureOne(threeSignatures()), "fixed-signature");
    }

    void refusesAnOptionWithoutEffect()
    {
        const auto named = sharedFile("cases/named_dims.onnx");
        const std::vector<std::pair<Words, std::string>> cases{
            {{named, "--dim", "token=64"}, "[batch, tokens, 16]"},
            {{named, dynamicAdd(), "--shape", "other=1x2"}, "its inputs are arg0 [?, 128, 4], arg1 [?, 128, 4]"},
            {{named, "--shape", "2x3x16", "--dim", "tokens=5"}, "leave nothing for it to size"},
            {{threeSignatures(), "--dim", "2"}, "no dynamic dimension"},
            {{threeSignatures(), "--signature", "div"}, "its signatures are add, mul, sub"},
            {{named, "--signature", "add"}, "it has no signatures"},
            {{named, "--xnnpack", "off"}, "it is an ONNX model"},
            {{named, "--delegate", "libsome_delegate.so"}, "a delegate is for TFLite"},
            {{dynamicAdd(), "--runtime-lib", "libonnxruntime.so"}, "other format"},
            {{dynamicAdd(), "--graph-optimisation", "basic"}, "it is a TFLite model"}};
        for (const auto& [words, reason] : cases) {
            const auto refusal = refusalOf(words);
            CHECK_CONTAINS(refusal, "has no effect");
            CHECK_CONTAINS(refusal, reason);
        }
    }

    /// Released scripts use one command for several boards.
    void warnsOfAnOptionThatThisBoardOrPassIgnores()
    {
        const std::vector<std::pair<Words, std::string>> cases{
            {{dynamicAdd(), "--events", "mac"}, "counts events"},
            {{dynamicAdd(), "--vela-core", "regor"}, "does not compile it"},
            {{dynamicAdd(), "--interleave"}, "only one model"},
            {{dynamicAdd(), "--rate", "30", "--passes", "nodes"}, "latency pass"}};
        for (const auto& [words, reason] : cases) {
            const Scratch out;
            const auto outcome = runHere(out, words);
            QVERIFY2(outcome.status == 0, outcome.errors.c_str());
            CHECK_CONTAINS(outcome.errors, "has no effect");
            CHECK_CONTAINS(outcome.errors, reason);
        }

        Rig rig({.soc = Soc::Tda4vm});
        const Scratch files;
        zoo::twoSubgraphs(files / "m", onnxModel());
        auto board = rig.connect();
        const auto check = [&] {
            return joined(checkIdleOptions(rig.request({files / "m"}), board, rig.context), " ");
        };
        rig.settings.threads = 2;
        CHECK_CONTAINS(check(), "--threads has no effect");
        rig.settings.useNpu = false;
        CHECK_TEXT(check(), "");
    }

    void anOptionMayBeForSomeOfTheModels()
    {
        const Scratch out;
        const auto outcome = runHere(out,
                                     {sharedFile("cases/named_dims.onnx"), dynamicAdd(), "--dim", "tokens=64",
                                      "--xnnpack", "off", "--graph-optimisation", "basic", "--cpu", "--stop-demo"});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        CHECK_CONTAINS(outcome.output, "named_dims: at [1, 64, 16]");
        CHECK_CONTAINS(outcome.errors, "simple_add_dynamic_shape: --dim tokens=64 has no effect on this model");
    }
};

QTEST_GUILESS_MAIN(TestShapes)
#include "tst_shapes.moc"
