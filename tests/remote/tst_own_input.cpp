#include "core/model/tensor_data.h"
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
