#include "core/analysis/compare/comparison.h"
#include "core/model/tensor_data.h"
#include "remote/jobs/input_sets.h"
#include "tests/boards/ti/zoo.h"
#include "tests/support/rig.h"

#include <QImage>

using namespace npuscope;
using namespace npuscope::test;

namespace {

std::string python(const std::string& script, const Path& folder, const Path& model)
{
    const std::string interpreter = NPUSCOPE_DEPS "/python/bin/python";
    const auto outcome =
        runProgram({interpreter, "-c", "import numpy, os, sys; os.chdir(sys.argv[1])\n" + script, folder, model});
    if (outcome.status != 0)
        throw std::runtime_error(outcome.errors);
    return outcome.output;
}

} // namespace

class TestOwnInput : public QObject {
    Q_OBJECT

private slots:
    void outputsAreThoseOfAnotherInterpreter()
    {
        const Scratch files;
        const auto model = sampleModel("iris_landmarks");
        const auto expected = python(R"(import cv2
from ai_edge_litert.interpreter import Interpreter
pixels = numpy.random.RandomState(1).randint(0, 256, (64, 64, 3)).astype("uint8")
cv2.imwrite("eye.png", pixels[:, :, ::-1])
data = (pixels / 255).astype("float32")
numpy.save("eye.npy", data.astype("float64"))
data.tofile("eye.raw")
net = Interpreter(sys.argv[2])
net.allocate_tensors()
net.set_tensor(net.get_input_details()[0]["index"], data[None])
net.invoke()
output = net.get_tensor(net.get_output_details()[0]["index"])
print(output.size, output.mean(), output.max() - output.min(), *output.flatten())
)",
                                     files.path(), model);
        const auto figures = words(expected);
        for (const auto& [file, soc] :
             {std::pair{"eye.png", Soc::Imx93}, {"eye.npy", Soc::Imx93}, {"eye.raw", Soc::Tda4vm}}) {
            Rig rig({.soc = soc});
            rig.settings = {.runs = 2, .passes = {PassKind::Latency}, .useNpu = false, .inputFiles = {files / file}};
            const auto result = rig.measureOne(model);
            QVERIFY2(result->status == RunStatus::Complete, result->findings.at(0).message.c_str());
            const auto& output = result->recordedOutputs.outputs.at(0);
            QCOMPARE(output.count, parseCount(figures.at(0)).value());
            // Two builds of the kernels may round a step apart.
            const double tolerance = 0.02 * parseNumber(figures.at(2)).value();
            QVERIFY(tolerance > 0);
            for (std::size_t index = 0; index < output.count; ++index)
                CHECK_NEAR(output.sample.at(index), parseNumber(figures.at(3 + index)).value(), tolerance);
        }
    }

    void floatIsCheckedAgainstInt8OverAFolder()
    {
        REQUIRE_SHARED_DATA();
        const Scratch files;
        const auto models = sharedFile("data/formats/models");
        const auto expected = python(R"(from ai_edge_litert.interpreter import Interpreter
os.makedirs("clips/more")
open("clips/labels.txt", "w").write("yes")
def infer(name, data):
    net = Interpreter(f"{sys.argv[2]}/{name}.tflite")
    net.allocate_tensors()
    (given,), (taken,) = net.get_input_details(), net.get_output_details()
    scale, zero = given["quantization"]
    data = numpy.clip(numpy.round(data / scale + zero), -128, 127) if scale else data
    net.set_tensor(given["index"], data.astype(given["dtype"]))
    net.invoke()
    scale, zero = taken["quantization"]
    return (net.get_tensor(taken["index"])[0].astype(float) - zero) * (scale or 1)
cosines, noises, same = [], [], 0
for seed in range(12):
    data = numpy.random.RandomState(seed).normal(0, 1 + seed / 4, (1, 49, 10, 1)).astype("float32")
    numpy.save(f"clips/{'more/' * (seed % 2)}{seed}.npy", data)
    a, b = infer("kws_ref_model_float32", data), infer("kws_ref_model", data)
    cosines.append(a @ b / numpy.sqrt((a @ a) * (b @ b)))
    noises.append((a - b) @ (a - b) / (a @ a))
    same += a.argmax() == b.argmax()
print(min(cosines), numpy.mean(cosines), -10 * numpy.log10(max(noises)), same)
)",
                                     files.path(), models);
        const auto run = [&](const std::string& name) {
            const auto outcome = runCli({"run", "--board", "local", models / (name + ".tflite"), "--runs", "10",
                                         "--input", files / "clips", "--out", files / name});
            return outcome.status == 0 ? filesUnder(files / name).at(0) : throw std::runtime_error(outcome.errors);
        };
        const auto floats = run("kws_ref_model_float32");
        const auto integers = run("kws_ref_model");
        const auto comparison = compare(openResult(floats), openResult(integers));
        const auto& agreement = comparison.agreement;
        const auto figures = words(expected);
        QVERIFY(!comparison.isOfOtherModel);
        QCOMPARE(agreement.inputs, 12U);
        QVERIFY(agreement.cosine < agreement.meanCosine && agreement.meanCosine < 1);
        // Two builds of the kernels may round a step apart.
        CHECK_NEAR(agreement.cosine, parseNumber(figures.at(0)).value(), 0.01);
        CHECK_NEAR(agreement.meanCosine, parseNumber(figures.at(1)).value(), 0.003);
        CHECK_NEAR(agreement.worstSignalToNoise, parseNumber(figures.at(2)).value(), 1.5);
        QCOMPARE(agreement.inputsWithSameTop, parseCount(figures.at(3)).value());
        const auto text = runCli({"compare", floats, integers}).output;
        for (const auto* part : {"Cosine, worst / mean", "SNR, worst / mean", "Outputs on all 12 inputs"})
            CHECK_CONTAINS(text, part);
    }

    void aFolderGivesWhatItsFilesGiveAlone()
    {
        const Scratch files;
        makeFolder(files / "eyes");
        for (const auto& [name, colour] : {std::pair{"a.png", Qt::red}, {"b.png", Qt::white}}) {
            QImage image(64, 64, QImage::Format_RGB32);
            image.fill(colour);
            QVERIFY(image.save((files / "eyes" / name).c_str()));
        }
        // The TDA4VM has no TFLite but Python's.
        for (const auto soc : {Soc::Imx93, Soc::Tda4vm}) {
            Rig rig({.soc = soc});
            rig.settings = {.runs = 1, .passes = {PassKind::Latency}, .useNpu = false, .inputFiles = {files / "eyes"}};
            const auto all = rig.measureOne(sampleModel("iris_landmarks"));
            QCOMPARE(all->status, RunStatus::Complete);
            QCOMPARE(numberOf(all->metrics, "samples"), 1.0);
            rig.settings.inputFiles = {files / "eyes/b.png"};
            const auto alone = rig.measureOne(sampleModel("iris_landmarks"))->recordedOutputs.outputs.at(0).sample;
            const auto& outputs = all->recordedOutputs.outputsForFolder;
            QVERIFY(outputs.size() == 2 && outputs[1]->at(0).sample == alone && outputs[0]->at(0).sample != alone);
        }
    }

    void foldersArePairedOrRefused()
    {
        const Scratch files;
        for (const auto* folder : {"left", "right", "one", "notes"})
            makeFolder(files / folder);
        for (const auto* name : {"left/1.npy", "left/2.NPY", "right/a.png", "right/b.png", "one/x.raw", "notes/a.txt"})
            files.write(name, "x");
        const auto sets = inputSetsOf({files / "one/x.raw", files / "left", files / "right"});
        QCOMPARE(sets.size(), 2U);
        CHECK_TEXT(sets[1].name, "2.NPY");
        QVERIFY(sets[1].files == (std::vector{files / "one/x.raw", files / "left/2.NPY", files / "right/b.png"}));
        CHECK_TEXT(failureCode([&] { inputSetsOf({files / "left", files / "one"}); }), "input-mismatch");
        CHECK_TEXT(failureCode([&] { inputSetsOf({files / "notes"}); }), "empty-folder");
    }

    void feedsAnOnnxModel()
    {
        REQUIRE_SHARED_DATA();
        const Scratch files;
        QImage one(28, 28, QImage::Format_Grayscale8);
        one.fill(0);
        for (int y = 4; y < 24; ++y)
            std::fill_n(one.scanLine(y) + 13, 3, 255);
        QVERIFY(one.scaled(280, 280).save((files / "one.png").c_str()));
        Rig rig({.soc = Soc::Tda4vm});
        zoo::fastdepth(rig.board.file("/opt/model_zoo/digits"));
        rig.settings.inputFiles = {files / "one.png"};
        QCOMPARE(rig.measureOne("board:/opt/model_zoo/digits")->recordedOutputs.outputs.at(0).top.at(0), 1);
        rig.settings.inputFiles = {files.write("short.raw", "abc")};
        checkFails(rig.measureOne(onnxModel()), "input-mismatch");
    }

    void quantisesFloatsAndRefusesOtherShapes()
    {
        const Scratch files;
        python("numpy.save('a', numpy.array([[0.5, -9, 1]], 'float32')); numpy.save('b', numpy.array([1, 2, 200], "
               "'uint8'))",
               files.path(), {});
        const TensorInfo tensor{.type = "int8", .shape = {1, 3}, .scale = 0.05, .zeroPoint = 2};
        CHECK_TEXT(readTensorFile("a", readFile(files / "a.npy"), tensor), "\x0c\x80\x16");
        CHECK_TEXT(failureCode([&] { readTensorFile("b", readFile(files / "b.npy"), tensor); }), "input-mismatch");
        CHECK_TEXT(
            failureCode([&] { readTensorFile("a", readFile(files / "a.npy"), {.type = "float32", .shape = {4}}); }),
            "input-mismatch");
        CHECK_TEXT(failureCode([&] { readTensorFile("a", readFile(files / "a.npy").substr(0, 130), tensor); }),
                   "bad-input-file");
    }
};

QTEST_GUILESS_MAIN(TestOwnInput)
#include "tst_own_input.moc"
