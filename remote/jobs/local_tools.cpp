#include "remote/jobs/local_tools.h"

#include "core/run/finding_ids.h"

#include <QStandardPaths>

#include <algorithm>

namespace npuscope {
namespace {

bool isPresent(const Path& path)
{
    std::error_code error;
    return std::filesystem::exists(path, error);
}

/// The folder above the running program's: an installation's prefix, or the build folder.
const Path& prefix()
{
    static const Path folder = [] {
        std::error_code error;
        return std::filesystem::read_symlink("/proc/self/exe", error).parent_path().parent_path();
    }();
    return folder;
}

std::vector<std::string> fetchedFiles()
{
    return {localVela(), localTfLiteLibrary(), localOnnxLibrary(), localOnnxLibrary("aarch64")};
}

} // namespace

Path localToolsFolder()
{
    if (isPresent(prefix() / "CMakeCache.txt"))
        return NPUSCOPE_DEPS;
    return Path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) / "npuscope/tools";
}

Path fetchScript()
{
    return prefix() / "share/npuscope/fetch/fetch-tools.sh";
}

std::string localTfLiteLibrary()
{
    return localToolsFolder() / "tflite/" NPUSCOPE_HOST_MACHINE "/liblitert-lm.so";
}

std::string localVela()
{
    return localToolsFolder() / "python/bin/vela";
}

std::string localPython()
{
    return localToolsFolder() / "python/bin/python";
}

std::string localOnnxLibrary(const std::string& machine)
{
    return localToolsFolder() / "onnx" / (machine.empty() ? NPUSCOPE_HOST_MACHINE : safeFileName(machine))
        / "libonnxruntime.so";
}

bool hasLocalTools()
{
    return std::ranges::all_of(fetchedFiles(), isPresent);
}

bool hasLocalPython()
{
    std::error_code error;
    for (std::filesystem::directory_iterator release(localToolsFolder() / "python/lib", error), end; release != end;
         release.increment(error)) {
        const auto packages = release->path() / "site-packages";
        if (isPresent(packages / "cv2") && isPresent(packages / "ai_edge_litert"))
            return isPresent(localPython());
    }
    return false;
}

void requireLocalTool(const std::string& path)
{
    if (std::ranges::count(fetchedFiles(), path) > 0 && !isPresent(path))
        throw Failure(finding::toolsNotFetched, "Vela and npuscope's own runtimes have not been fetched yet.",
                      "Run npuscope-cli fetch, or choose Fetch Vela and the Runtimes in the Run menu.");
}

} // namespace npuscope
