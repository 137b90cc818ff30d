#include "core/analysis/compare/comparison_warnings.h"
#include "core/events/protocol.h"
#include "core/events/sha256.h"
#include "core/store/active_settings.h"
#include "tests/support/rig.h"

#include <cstring>

using namespace npuscope;
using namespace npuscope::test;
namespace fs = std::filesystem;

namespace {

Path plainSample()
{
    return sampleModel("face_detector");
}

/// Vela's sample with its custom operator renamed, which is all that a delegate and npuscope see of a conversion.
Path convertedSample(const Scratch& folder)
{
    auto bytes = readFile(compiledSample());
    const auto oldName = bytes.find("\7\0\0\0ethos-u\0"sv);
    bytes.resize((bytes.size() + 3) / 4 * 4);
    for (std::size_t position = 0; position < oldName; position += 4) {
        std::uint32_t offset = 0;
        std::memcpy(&offset, &bytes.at(position), sizeof offset);
        if (position + offset == oldName) {
            offset = static_cast<std::uint32_t>(bytes.size() - position);
            std::memcpy(&bytes.at(position), &offset, sizeof offset);
        }
    }
    return folder.write("converted.tflite", bytes.append("\14\0\0\0NeutronGraph\0\0\0\0"sv));
}

int compilations(const Rig& rig)
{
    return static_cast<int>(std::ranges::count(readFile(rig.board.file("/run/compilations")), '\n'));
}

std::vector<Path> cachedGraphs(const Rig& rig)
{
    auto files = filesUnder(rig.board.home() / ".cache/npuscope");
    std::erase_if(files, [](const Path& file) { return file.extension() != ".nb"; });
    return files;
}

int npuNodes(const ResultPtr& result)
{
    return static_cast<int>(std::ranges::count_if(result->layers, [](const Layer& layer) {
        return layer.level == Layer::Level::Node && layer.placement == Placement::Npu;
    }));
}

std::string messageOf(const ResultPtr& result, std::string_view id)
{
    const auto found = std::ranges::find(result->findings, id, &Finding::id);
    return found == result->findings.end() ? "only " + findingIds(*result) : found->message;
}

std::string obstaclesOf(const Rig& rig)
{
    std::vector<std::string> codes;
    for (const auto& obstacle : rig.connect().probe({}).obstacles)
        codes.push_back(obstacle.code);
    return joined(codes, " ");
}

} // namespace

#define CHECK_RAN_ON(result, where)                                                                                    \
    do {                                                                                                               \
        const ResultPtr& ran = (result);                                                                               \
        QVERIFY2(ran->status == RunStatus::Complete, (findingIds(*ran) + "\n" + ran->vendorLog).c_str());              \
        QCOMPARE(ran->placement, where);                                                                               \
    } while (false)

/// The i.MX 8M Plus, 95 and 943, and the options of any delegate.
class TestNxpDelegates : public QObject {
    Q_OBJECT

private slots:
    void theSocDecidesWhetherThereIsAnNpu()
    {
        const Rig plus({.soc = Soc::Imx8mp});
        auto probe = plus.connect().probe({});
        CHECK_TEXT(probe.board.soc, "i.MX 8M Plus");
        CHECK_TEXT(probe.board.npu.value_or(NpuSpec{}).name, "Vivante VIP8000");
        QVERIFY(probe.runtime.delegate.ends_with("/libvx_delegate.so") && probe.obstacles.empty());

        plus.board.write("/proc/device-tree/compatible", "fsl,imx8mn-evk\0fsl,imx8mn\0"sv);
        probe = plus.connect().probe({});
        QVERIFY(!probe.board.npu && probe.runtime.delegate.empty());
        CHECK_RAN_ON(plus.measureOne(plainSample()), Placement::Cpu);

        const Rig neutron({.soc = Soc::Imx95});
        CHECK_TEXT(neutron.connect().probe({}).board.soc, "i.MX 95");
        neutron.board.write("/proc/device-tree/compatible", "fsl,imx943-evk\0fsl,imx94\0"sv);
        probe = neutron.connect().probe({});
        CHECK_TEXT(probe.board.soc, "i.MX 943");
        QVERIFY(probe.runtime.delegate.ends_with("/libneutron_delegate.so") && probe.obstacles.empty());
    }

    void whatStandsInTheWayIsNamed()
    {
        const Rig rig({.soc = Soc::Imx8mp});
        rig.board.remove("/usr/lib/libvx_delegate.so");
        CHECK_TEXT(obstaclesOf(rig), "no-delegate");
        const auto result = rig.measureOne(plainSample());
        CHECK_RAN_ON(result, Placement::Cpu);
        CHECK_CONTAINS(messageOf(result, "no-delegate"), "on the CPU instead");

        rig.board.write("/proc/device-tree/vipsi@38500000/status", "disabled\0"sv);
        CHECK_TEXT(obstaclesOf(rig), "no-device");
        rig.board.write("/proc/device-tree/vipsi@38500000/status", "okay\0"sv);
        rig.board.remove("/dev/galcore");
        CHECK_TEXT(obstaclesOf(rig), "no-device");
        // A loop denies access even to root.
        fs::create_symlink("galcore", rig.board.file("/dev/galcore"));
        CHECK_TEXT(obstaclesOf(rig), "no-permission");
    }

    void aDefaultRunCompilesOnceAndTheNextNotAtAll()
    {
        constexpr double compileMilliseconds = 1500;
        Rig rig({.soc = Soc::Imx8mp});
        rig.settings = {};
        rig.board.setEnvironment("STAND_IN_COMPILE_MS", "1500");
        const auto first = rig.measureOne(plainSample());
        CHECK_RAN_ON(first, Placement::Npu);
        QCOMPARE(compilations(rig), 1);
        QVERIFY(numberOf(first->metrics, "compile_time") >= compileMilliseconds);
        for (const auto* name : {"load_time", "first_inference_time", "wall_time_max"})
            QVERIFY2(numberOf(first->metrics, name) < compileMilliseconds, name);
        QCOMPARE(numberOf(first->metrics, "samples"), 200.0);
        QCOMPARE(npuNodes(first), 1);
        CHECK_CONTAINS(messageOf(first, "compiled-apart"), "no other time holds");
        CHECK_CONTAINS(messageOf(first, "layers-unavailable"), "Vivante VIP8000");

        const auto second = rig.measureOne(plainSample());
        CHECK_RAN_ON(second, Placement::Npu);
        QCOMPARE(compilations(rig), 1);
        QVERIFY(std::isnan(numberOf(second->metrics, "compile_time")));
        CHECK_CONTAINS(messageOf(second, "compiled-earlier"), "board's cache");
    }

    void aStaleOrDamagedGraphIsNotUsed()
    {
        Rig rig({.soc = Soc::Imx8mp});
        rig.settings.runs = 1;
        rig.measureOne(plainSample());
        fs::resize_file(cachedGraphs(rig).at(0), 5);
        CHECK_RAN_ON(rig.measureOne(plainSample()), Placement::Npu);
        QCOMPARE(compilations(rig), 2);
        rig.measureOne(sampleModel("iris_landmarks"));
        QCOMPARE(compilations(rig), 3);
        rig.board.write("/usr/lib/libGAL.so", "a new driver");
        rig.measureOne(plainSample());
        QCOMPARE(compilations(rig), 4);
        rig.settings.delegateOptions = {{"device_id", "1"}};
        CHECK_CONTAINS(rig.measureOne(plainSample())->vendorLog, "device num set to 1.");
        QCOMPARE(compilations(rig), 5);
    }

    void aHalfWrittenGraphIsNeverKept()
    {
        Rig rig({.soc = Soc::Imx8mp});
        rig.settings.timeoutSeconds = 2;
        rig.board.setEnvironment("STAND_IN_FAULT", "hang-writing");
        checkFails(rig.measureOne(plainSample()), "runtime-hang");
        QVERIFY(cachedGraphs(rig).empty());

        rig.settings.timeoutSeconds = 0;
        rig.board.setEnvironment("STAND_IN_FAULT", "full-disk");
        CHECK_RAN_ON(rig.measureOne(plainSample()), Placement::Npu);
        QVERIFY(readFile(cachedGraphs(rig).at(0)).ends_with("end"));
    }

    void aSplitModelUsesTheDriversCache()
    {
        const Rig rig({.soc = Soc::Imx8mp});
        const auto* maxPool = "17";
        rig.board.setEnvironment("STAND_IN_LEAVES", maxPool);
        const auto result = rig.measureOne(plainSample());
        CHECK_RAN_ON(result, Placement::Npu);
        QVERIFY(npuNodes(result) > 1);
        // The first partition was also compiled for the delegate's own cache.
        QCOMPARE(compilations(rig), npuNodes(result) + 1);
        CHECK_CONTAINS(messageOf(rig.measureOne(plainSample()), "compiled-earlier"), "board's cache");
        QCOMPARE(compilations(rig), npuNodes(result) + 1);

        rig.board.setEnvironment("STAND_IN_NO_DRIVER_CACHE", "1");
        rig.board.write("/usr/lib/libGAL.so", "another driver");
        CHECK_CONTAINS(messageOf(rig.measureOne(plainSample()), "compiled-each-time"), "every process");
    }

    void modelsThatTakeTurnsKeepTheirOwnGraphs()
    {
        Rig rig({.soc = Soc::Imx8mp});
        rig.settings.interleaved = true;
        for (const auto& result : rig.measure({plainSample(), sampleModel("iris_landmarks")})) {
            CHECK_RAN_ON(result, Placement::Npu);
            CHECK_CONTAINS(messageOf(result, "interleaved"), "in turn");
        }
        QCOMPARE(compilations(rig), 2);
    }

    void graphsCountInTheBoardsCache()
    {
        const Rig rig({.soc = Soc::Imx8mp});
        rig.measureOne(plainSample());
        // Sparse, so that it takes no space.
        fs::resize_file(cachedGraphs(rig).at(0), protocol::boardCacheBytes);
        rig.connect().agent().upload("another model", sha256("another model"), "model", {});
        QVERIFY(cachedGraphs(rig).empty());
    }

    void theCpuAndOtherDelegatesStillWork()
    {
        Rig rig({.soc = Soc::Imx8mp});
        rig.settings.useNpu = false;
        CHECK_CONTAINS(messageOf(rig.measureOne(plainSample()), "cpu-only"), "Measured on the CPU");
        rig.settings.useNpu = true;
        checkFails(rig.measureOne(compiledSample()), "no-npu");

        rig.config.delegate = NPUSCOPE_STAND_IN;
        rig.config.environment = {"STAND_IN_TAKES=3"};
        const auto named = rig.measureOne(plainSample());
        QCOMPARE(named->status, RunStatus::Complete);
        CHECK_TEXT(named->runtime.delegate, NPUSCOPE_STAND_IN);
        QVERIFY(!contains(findingIds(*named), "layers-unavailable") && named->npu.id != "vip8000");
        QCOMPARE(compilations(rig), 0);
    }

    void aModelThatTheVxDelegateRefusesIsTheCpus()
    {
        const Rig rig({.soc = Soc::Imx8mp});
        rig.board.setEnvironment("STAND_IN_LEAVES", "all");
        const auto result = rig.measureOne(plainSample());
        CHECK_RAN_ON(result, Placement::Cpu);
        CHECK_CONTAINS(messageOf(result, "nothing-delegated"), "CPU times");
        QVERIFY(!contains(findingIds(*result), "compiled"));
    }

    void anOnnxModelRunsOnTheCpuAndSaysSo()
    {
        REQUIRE_SHARED_DATA();
        const auto result = Rig({.soc = Soc::Imx95}).measureOne(onnxModel());
        CHECK_RAN_ON(result, Placement::Cpu);
        CHECK_CONTAINS(messageOf(result, "needs-tflite"), "only through TFLite");
    }

    void anUnconvertedModelNeedsADelegateThatConverts()
    {
        const Rig rig({.soc = Soc::Imx95});
        const auto left = rig.measureOne(plainSample());
        CHECK_RAN_ON(left, Placement::Cpu);
        CHECK_CONTAINS(messageOf(left, "nothing-delegated"), "neutron-converter");
        QVERIFY(!contains(findingIds(*left), "nothing-offloaded"));

        rig.board.setEnvironment("STAND_IN_CONVERTS", "1");
        const auto taken = rig.measureOne(plainSample());
        CHECK_RAN_ON(taken, Placement::Npu);
        QVERIFY(!contains(findingIds(*taken), "nothing-delegated"));
    }

    void aConvertedModelRunsOnlyOnANeutron()
    {
        const Scratch folder;
        const auto model = convertedSample(folder);
        Rig rig({.soc = Soc::Imx95});
        const auto result = rig.measureOne(model);
        CHECK_RAN_ON(result, Placement::Npu);
        QCOMPARE(npuNodes(result), 1);
        CHECK_CONTAINS(messageOf(result, "layers-unavailable"), "Neutron");

        for (const auto soc : {Soc::Imx93, Soc::Imx8mp, Soc::Tda4vm})
            CHECK_CONTAINS(messageOf(Rig({.soc = soc}).measureOne(model), "no-npu"), "converted for the Neutron");
        rig.board.remove("/dev/neutron0");
        checkFails(rig.measureOne(model), "no-device");
        rig.settings.useNpu = false;
        checkFails(rig.measureOne(model), "needs-npu");
    }

    void malformedOptionsAreRefused()
    {
        for (const auto* option : {"", "key", "=1", "a b=1", "key=two\nlines"})
            CHECK_TEXT(failureCode([&] { parseDelegateOptions({option}); }), "bad-delegate-option");
        CHECK_TEXT(failureCode([] { parseDelegateOptions({"key=1", "key=2"}); }), "bad-delegate-option");
        CHECK_TEXT(parseDelegateOptions({"key=a=b, c"}).at("key"), "a=b, c");
    }

    void optionsArePassedRecordedAndCompared()
    {
        Rig rig;
        const auto without = rig.measureOne(compiledSample());
        rig.settings.delegateOptions = {{"timeout", "1234567890"}};
        const auto with = rig.measureOne(compiledSample());
        CHECK_CONTAINS(with->vendorLog, "timeout set to 1234567890.");
        QVERIFY(with->settings.delegateOptions == rig.settings.delegateOptions);
        CHECK_CONTAINS(joined(comparisonWarnings(*without, *with), "\n"), "none → timeout=1234567890");
        CHECK_TEXT(activeDelegateOptions(rig.settings).fields.at(0).value, "timeout=1234567890");
    }

    void optionsThatWouldClashOrReachNothingAreRefused()
    {
        Rig ethos;
        ethos.settings.delegateOptions = {{"enable_profiling", "false"}};
        checkFails(ethos.measureOne(compiledSample()), "reserved-delegate-option");

        Rig rig({.soc = Soc::Imx8mp});
        rig.settings.delegateOptions = {{"cache_file_path", "mine.nb"}};
        checkFails(rig.measureOne(plainSample()), "reserved-delegate-option");
        QCOMPARE(compilations(rig), 0);
        rig.settings.delegateOptions = {{"device_id", "first"}};
        checkFails(rig.measureOne(plainSample()), "delegate-create");

        CHECK_TEXT(failureCode([&] { rig.measure({"board:/opt/model.onnx"}); }), "unused-delegate-option");
        rig.board.remove("/dev/galcore");
        const auto result = rig.measureOne(plainSample());
        QVERIFY(result->status == RunStatus::Failed && result->hasBadInput);
        CHECK_CONTAINS(messageOf(result, "unused-delegate-option"), "no model runs with one");
        rig.settings.useNpu = false;
        CHECK_TEXT(failureCode([&] { rig.measure({plainSample()}); }), "unused-delegate-option");
    }

    void theCommandLinePassesOptions()
    {
        const Rig rig({.soc = Soc::Imx8mp});
        const auto run = [&](const std::string& option) {
            return runCli({"run", "--board", "local", "--env", "NPUSCOPE_SYSROOT=" + rig.board.file("/").string(),
                           "--runs", "5", "--delegate-option", option, "--out", rig.out.path(), plainSample()});
        };
        QCOMPARE(run("device_id").status, 2);
        const auto outcome = run("device_id=3");
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        const auto reopened = openResult(filesUnder(rig.out.path()).at(0));
        CHECK_CONTAINS(reopened->vendorLog, "device num set to 3.");
        QVERIFY(numberOf(reopened->metrics, "compile_time") > 0);
    }
};

QTEST_GUILESS_MAIN(TestNxpDelegates)
#include "tst_nxp_delegates.moc"
