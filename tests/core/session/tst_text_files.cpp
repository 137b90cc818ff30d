#include "core/store/line_pieces.h"
#include "core/text/input_text.h"
#include "tests/support/support.h"

#include <QScopeGuard>
#include <QStringEncoder>

#include <csignal>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

using namespace npuscope;
using namespace npuscope::test;

namespace fs = std::filesystem;

namespace {

/// An ordinary name, one that is not UTF-8, the longest, and one in a folder that is not UTF-8.
std::vector<Path> awkwardPaths(const Scratch& scratch)
{
    makeFolder(scratch / "w\xE9rk");
    return {scratch / "plain", scratch / "caf\xE9", scratch / std::string(255, 'n'), scratch / "w\xE9rk/plain"};
}

} // namespace

/// How text is decoded from a user's file, and how files are written.
class TestTextFiles : public QObject {
    Q_OBJECT

private slots:
    void markedTextIsDecodedWhereverItIsCut()
    {
        const Scratch scratch;
        const std::string text = "größe\n顔 \U0001F600\U0001F600 \u0A0D\nend";
        for (const auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
            const QByteArray bytes =
                QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(QString::fromStdString(text));
            CHECK_TEXT(importedText(bytes.toStdString()), text);
            InputFile file(scratch.write("text", bytes.toStdString()));
            for (std::size_t size = 1; size < 12; ++size) {
                LinePieces pieces(file, size);
                std::string whole;
                for (std::string piece; pieces.next(piece);)
                    whole += piece;
                CHECK_TEXT(whole, text);
            }
        }
    }

    void timeStampsAreDropped()
    {
        for (const std::string stamp :
             {"[12:30:01.250] ", "[12:30:01]", "[   12.345678] ", "[1738326601.250000] ", "[2025-01-31 12:30:01,250] ",
              "[Fri Jan 31 12:30:01.250 2025] ", "12:30:01 ", "12:30:01.250 -> ", "2025-01-31T12:30:01.5Z ",
              "2025-01-31 12:30:01+01:00 ", "2025/01/31 12:30:01 ", "01/31/2025 12:30:01 ", "31.01.2025 12:30:01 ",
              "Jan  1 12:30:01 ", "Fri Jan 31 12:30:01 "})
            CHECK_TEXT(importedText(stamp + "größe 1\n"), "größe 1\n");
        CHECK_TEXT(importedText("12:30:01\r\n12:30:02"), "\r\n");
    }

    void otherNumbersStay()
    {
        for (const std::string line : {"[12] a", "[C7x_1 ] 1.5 s", "[1.5 s] a", "0:00:01.5 18 TRACE", "12:30:01am",
                                       "1, 2.5, 3", "2025-01-31 a", "Sub Graph 12:30:01 a"})
            CHECK_TEXT(importedText(line), line);
    }

    void writingKeepsLinksAndPermissions()
    {
        const Scratch scratch;
        for (const auto& path : awkwardPaths(scratch)) {
            writeFile(path, "old");
            const auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
            fs::permissions(path, mode);
            const auto link = scratch / "link";
            fs::create_symlink(path, link);
            writeFile(link, "new");
            QVERIFY(fs::is_symlink(link));
            CHECK_TEXT(readFile(path), "new");
            QVERIFY(fs::status(path).permissions() == mode);
            fs::remove(link);
        }
    }

    void aFailedWriteLeavesTheOldFileWhole()
    {
        const Scratch scratch;
        const auto paths = awkwardPaths(scratch);
        for (const auto& path : paths) {
            writeFile(path, "old");
            const auto code = failureCode([&] {
                rlimit usual{};
                getrlimit(RLIMIT_FSIZE, &usual);
                const auto handler = std::signal(SIGXFSZ, SIG_IGN);
                const auto restore = qScopeGuard([&] {
                    setrlimit(RLIMIT_FSIZE, &usual);
                    static_cast<void>(std::signal(SIGXFSZ, handler));
                });
                const rlimit tenBytes{10, usual.rlim_max};
                setrlimit(RLIMIT_FSIZE, &tenBytes);
                writeFile(path, std::string(100, 'x'));
            });
            CHECK_TEXT(code, "cannot-write");
            CHECK_TEXT(readFile(path), "old");
        }
        const auto filesAndFolder = std::distance(fs::recursive_directory_iterator(scratch.path()), {});
        QCOMPARE(filesAndFolder, std::ssize(paths) + 1);
    }

    void aPipeIsWrittenToAndNotReplaced()
    {
        const Scratch scratch;
        const auto path = scratch / "pipe";
        QCOMPARE(mkfifo(path.c_str(), 0600), 0);
        const Descriptor reader(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
        writeFile(path, "text");
        QVERIFY(fs::is_fifo(path));
        CHECK_TEXT(reader.tryReadUpTo(100).value_or(""), "text");
    }
};

QTEST_GUILESS_MAIN(TestTextFiles)
#include "tst_text_files.moc"
