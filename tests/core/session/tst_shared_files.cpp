#include "core/session/open_path.h"
#include "tests/support/support.h"

#include <QRegularExpression>

#include <algorithm>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Notes, schemas, configuration, names of layers, set-up messages, and tracer records that are all cut.
bool holdsNoResult(const Path& file)
{
    static const QRegularExpression names(
        R"(SOURCES|README|LICENSE|board_probe|c_npu\.err|/schema/|_debug\.xml|\.ini$|\.yaml$|k3conf|zoo_configs|)"
        R"(allowedNode|MetaData|layer_info|netLog|graphviz|jpegenc_grep_n)");
    return names.match(QString::fromStdString(file.lexically_relative(sharedFile("data")).string())).hasMatch();
}

ResultPtr openAlone(const Path& file)
{
    const Scratch scratch;
    return analyse(openPaths({scratch.write("alone", readFile(file))}).runs.at(0).run);
}

} // namespace

/// Every file of the shared data.
class TestSharedFiles : public QObject {
    Q_OBJECT

private slots:
    void eachOpensOrIsRefused()
    {
        REQUIRE_SHARED_DATA();
        std::string wrong;
        for (const auto& file : filesUnder(sharedFile("data"))) {
            const auto opened = openPaths({file});
            const bool opens = opened.runs.size() + opened.models.size() > 0;
            if (opens == holdsNoResult(file) || opens != opened.problems.empty())
                wrong.append(file.string()).append("\n");
            for (const auto& problem : opened.problems)
                CHECK_CONTAINS(problem.cause, file.stem().string());
        }
        QVERIFY2(wrong.empty(), wrong.c_str());
    }

    void figuresAreTheFiles_data()
    {
        QTest::addColumn<QString>("metric");
        QTest::addColumn<double>("value");
        QTest::newRow("ethos-u/logs/bm_npu.log") << "wall_time_mean" << 3.47959;
        QTest::newRow("ethos-u/logs/bm_cpu_2t_xnnpack.log") << "wall_time_max" << 26.75;
        QTest::newRow("ethos-u/logs/vela_summary.txt") << "npu_time" << 4.24338;
        QTest::newRow("ethos-u/logs/vela_per_op_summary.csv") << "total_cycles" << 4243380.797733332;
        QTest::newRow("formats/benchmark_model/mobilenet_v1_op_profile_old_layout.txt") << "wall_time_mean" << 79.7609;
        QTest::newRow("formats/fvp/mlek-21.03-kws.log") << "npu_total_cycles" << 680400.0 + 766;
        QTest::newRow("formats/fvp/mlek-24.05-kws.log") << "npu_axi1_rd_data_beat_received" << 17544.0;
        QTest::newRow("formats/ort/mnist_ort-1.26.0_opt.json") << "wall_time_mean" << (91 + 77 + 75 + 74) / 4e3;
        QTest::newRow("formats/ort/mnist_ort-1.26.0_noopt.json") << "wall_time_min" << 0.149;
        QTest::newRow("formats/vela/arm-3.5.0/kws_ref_model_console.txt") << "total_cycles" << 70854.0;
        QTest::newRow("formats/vela/arm-5.2.0/kws_ref_model_per-layer.csv") << "mac_count" << 2664792.0;
        QTest::newRow("tidl/perf_stats/sdk_doc_sample.txt") << "system_ddr_bandwidth" << 1787.0;
        QTest::newRow("tidl/baselines/optiflow_camera_am62a.csv") << "fps" << 33.0;
        QTest::newRow("tidl/baselines/tiovx_apps_camera_am62a.csv") << "wall_time_mean" << 8.895;
        QTest::newRow("tidl/gst_tracer/ti_parser_table_optiflow.txt") << "frames" << 882.0;
        QTest::newRow("tidl/models/fastdepth/artifacts/tempDir/424_tidl_net/perfsim.csv") << "npu_time" << 14.7325;
    }

    void figuresAreTheFiles()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, metric);
        QFETCH(double, value);
        const auto result = openAlone(sharedFile("data") / QTest::currentDataTag());
        QVERIFY2(result->status == RunStatus::Complete, findingIds(*result).c_str());
        CHECK_NEAR(numberOf(result->metrics, metric.toStdString()), value, 1e-5);
    }

    void velasFilesAgreeAndOpenOnce()
    {
        REQUIRE_SHARED_DATA();
        std::size_t summaries = 0;
        for (const auto& file : filesUnder(sharedFile("data/formats/vela"))) {
            const auto name = file.filename().string();
            summaries += contains(name, "_summary_") ? 1 : 0;
            if (contains(name, "float32") || !(name.ends_with("_console.txt") || name.ends_with("_per-layer.csv")))
                continue;
            const double total = numberOf(openResult(file)->metrics, "total_cycles");
            const auto alone = openAlone(file);
            // The console drops the fraction of each row, and not every version prints the total.
            CHECK_NEAR(numberOf(alone->metrics, "total_cycles"), total, total / 1000);
            CHECK_NEAR(numberOf(alone->metrics, "layer_cycle_sum"), total, total / 1000);
        }
        QCOMPARE(openPaths({sharedFile("data/formats/vela")}).runs.size(), summaries);
        QCOMPARE(openPaths({sharedFile("data/ethos-u/logs")}).runs.size(), 3U);
    }
};

QTEST_GUILESS_MAIN(TestSharedFiles)
#include "tst_shared_files.moc"
