#include "tests/support/support.h"

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// The place of a file's folder among those of ui/, lowest first. The files of ui/ itself come last.
std::ptrdiff_t levelOf(const Path& file)
{
    static const std::vector<std::string> folders{"ui/charts", "ui/state", "ui/widgets", "ui/dialogs",
                                                  "ui/panels", "ui/views", "ui"};
    const auto found = std::ranges::find(folders, file.parent_path().string());
    if (found == folders.end())
        throw std::runtime_error(file.string() + " is in a folder that has no place in the order");
    return found - folders.begin();
}

} // namespace

class TestFolderOrder : public QObject {
    Q_OBJECT

private slots:
    void noFolderIncludesAHigherOne()
    {
        const Path root = NPUSCOPE_SOURCE;
        int includes = 0;
        for (const auto& path : filesUnder(root / "ui")) {
            const auto file = path.lexically_relative(root);
            const auto text = readFile(path);
            for (const auto line : split(text, '\n')) {
                if (!line.starts_with("#include \"ui/"))
                    continue;
                const std::string header(split(line, '"').at(1));
                QVERIFY2(levelOf(header) <= levelOf(file), (file.string() + " includes " + header).c_str());
                ++includes;
            }
        }
        QVERIFY(includes > 100);
    }
};

QTEST_GUILESS_MAIN(TestFolderOrder)
#include "tst_folder_order.moc"
