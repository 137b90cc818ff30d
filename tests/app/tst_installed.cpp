#include "tests/boards/test_board.h"
#include "tests/support/support.h"

using namespace npuscope;
using namespace npuscope::test;

/// A copy from `cmake --install`, for a user who has fetched nothing.
class InstalledTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Path m_prefix = m_scratch / "a prefix";
    std::string m_cli = m_prefix / "bin/npuscope-cli";
    std::string m_sample = m_prefix / "share/npuscope/samples/face_detector.tflite";

private slots:
    void initTestCase()
    {
        const auto build = Path(NPUSCOPE_PROGRAMS).parent_path();
        const auto outcome = runProgram({"cmake", "--install", build, "--prefix", m_prefix});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
    }

    void init() { useFreshHome(); }

    void hasItsFiles()
    {
        for (const auto* file :
             {"applications/npuscope.desktop", "icons/hicolor/scalable/apps/npuscope.svg", "mime/packages/npuscope.xml",
              "doc/npuscope/NOTICES.md", "doc/npuscope/docs/install.md", "npuscope/marks/npuscope.h",
              "npuscope/face-app/app.py"})
            QVERIFY2(std::filesystem::exists(m_prefix / "share" / file), file);
    }

    void namesTheRemedyForAMissingTool()
    {
        for (const auto& outcome :
             {runProgram({m_cli, "run", "--board", "local", m_sample, "--out", home() / "runs"}),
              runProgram({m_cli, "estimate", m_sample, "--target", "imx93", "--out", home() / "runs"})}) {
            QCOMPARE(outcome.status, 1);
            CHECK_CONTAINS(outcome.output + outcome.errors, "npuscope-cli fetch");
        }
        CHECK_CONTAINS(runProgram({m_cli, "probe", "--board", "local"}).output, "npuscope-cli fetch");
    }

    void quotesWhyAFetchFailed()
    {
        const auto outcome = runProgram({"env", "PIP_NO_INDEX=1", "PIP_FIND_LINKS=" + home().string(), m_cli, "fetch"});
        QCOMPARE(outcome.status, 1);
        CHECK_CONTAINS(outcome.errors, "No matching distribution found for ai-edge-litert");
        QVERIFY(std::filesystem::exists(home() / ".local/share/npuscope/tools/python"));
    }

    void measuresOnABoard()
    {
        const TestBoard board;
        const auto outcome = runProgram({m_cli, "run", "--board", board.address(), "--accept-new-host-key", "--runs",
                                         "5", sampleModel("compiled/face_detector_vela"), "--out", home() / "runs"});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QVERIFY(openResult(filesUnder(home() / "runs").at(0))->status == RunStatus::Complete);
    }

    void opensTheExample()
    {
        const auto picture = home() / "window.png";
        const auto outcome =
            runProgram({m_prefix / "bin/npuscope", "--example", "--screenshot", "layers=" + picture.string()});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QVERIFY(std::filesystem::exists(picture));
    }

    void startsWithoutFailedRuns()
    {
        const auto outcome = runProgram({m_prefix / "bin/npuscope", "--workspace", home() / "new", "--screenshot",
                                         "layers=" + (home() / "window.png").string()});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QVERIFY(filesUnder(home() / "new/runs").empty());
    }
};

QTEST_GUILESS_MAIN(InstalledTest)
#include "tst_installed.moc"
