#include "tests/boards/ti/image.h"

#include "remote/link/link.h"
#include "tests/boards/ti/c7x_model.h"

#include <fmt/format.h>

namespace npuscope::test {
namespace {

namespace fs = std::filesystem;
namespace c7x = standin::c7x;
using namespace std::string_view_literals;

const Path tiSources = NPUSCOPE_SOURCE "/tests/boards/ti";

struct Sdk {
    std::string version;
    std::string onnxVersion;
    std::string onnxBuild;
};

Sdk sdkOf(TidlAbi abi)
{
    if (abi == TidlAbi::OldStruct)
        return {"09_02_00", "1.14.0", "libonnxruntime_old_struct.so"};
    if (abi == TidlAbi::Struct)
        return {"11_00_00", "1.15.0", "libonnxruntime_struct.so"};
    return {"12_00_00", "1.23.0", "libonnxruntime_key_value.so"};
}

void install(const TestBoard& board, const std::string& path, std::string_view script)
{
    board.write(path, script);
    fs::permissions(board.file(path), fs::perms::owner_all);
}

void layOutChip(const TestBoard& board, bool isAm62a)
{
    board.write("/proc/device-tree/model",
                isAm62a ? "Texas Instruments AM62A7 SK\0"sv : "Texas Instruments J721E SK\0"sv);
    board.write("/proc/device-tree/compatible", isAm62a ? "ti,am62a7-sk\0ti,am62a7\0"sv : "ti,j721e-sk\0ti,j721e\0"sv);
    board.write("/proc/cpuinfo", "processor\t: 0\n");
    board.write(isAm62a ? "/dev/dma_heap/carveout_edgeai_shared-memories"
                        : "/dev/dma_heap/carveout_vision_apps_shared-memories",
                "");
    board.write("/dev/remoteproc0", "");
    for (std::size_t zone = 0; zone < c7x::zoneTypes.size(); ++zone) {
        const auto folder = fmt::format("/sys/class/thermal/thermal_zone{}/", zone);
        board.write(folder + "type", fmt::format("{}\n", c7x::zoneTypes[zone]));
        board.write(folder + "temp", fmt::format("{}\n", c7x::zoneMillidegrees[zone]));
    }
    board.write("/sys/devices/system/cpu/cpufreq/policy0/scaling_cur_freq", fmt::format("{}\n", c7x::armKilohertz));
    board.setC7xClock(isAm62a ? c7x::am62aHz : c7x::tda4vmHz);
    board.setEnvironment("STAND_IN_SOC", isAm62a ? "am62a" : "j721e");
}

void layOutLibraries(const TestBoard& board, const BoardSpec& spec)
{
    if (spec.isAarch64 && spec.tidlAbi != TidlAbi::Struct)
        throw std::invalid_argument("only TidlAbi::Struct is built for aarch64");
    const Path builds = NPUSCOPE_TI_STAND_INS;
    const auto built = builds / (spec.isAarch64 ? "aarch64" : "host");
    const auto libraries = board.file("/usr/lib");
    const auto sdk = sdkOf(spec.tidlAbi);
    fs::create_symlink(built / sdk.onnxBuild, libraries / ("libonnxruntime.so." + sdk.onnxVersion));
    fs::create_symlink("libonnxruntime.so." + sdk.onnxVersion, libraries / "libonnxruntime.so");
    for (const char* name : {"libvx_tidl_rt.so", "libtivision_apps.so", "libedgeai-apps-utils.so"})
        fs::create_symlink(built / name, libraries / name);
    // A copy, so that the loader does not know the runtime by this name.
    fs::copy_file(built / "libvx_tidl_rt.so", libraries / "libtidl_onnxrt_EP.so");
    // Python is never emulated.
    fs::create_symlink(builds / "host/libvx_tidl_rt.so", libraries / "libtidl_tfl_delegate.so");
}

/// A virtual environment, because PYTHONPATH would be lost on a caller that sets its own or passes -I.
void layOutPython(const TestBoard& board)
{
    const Path real = NPUSCOPE_DEPS "/python";
    const auto version = fs::directory_iterator(real / "lib")->path().filename();
    const auto packages = "lib" / version / "site-packages";
    const std::string folder = "/run/stand-in/python/";
    board.write(folder + "pyvenv.cfg", readFile(real / "pyvenv.cfg"));
    board.write(
        folder + (packages / "board.pth").string(),
        fmt::format("{}\n{}\n", board.file("/usr/lib/python3.12/site-packages").string(), (real / packages).string()));
    makeFolder(board.file(folder + "bin"));
    fs::create_symlink(real / "bin/python", board.file(folder + "bin/python"));
    for (const std::string name : {"tflite_runtime/__init__.py", "tflite_runtime/interpreter.py"})
        board.write("/usr/lib/python3.12/site-packages/" + name, readFile(tiSources / name));
    install(board, "/usr/bin/python3",
            fmt::format("#!/bin/sh\nexec {} \"$@\"\n", shellQuoted(board.file(folder + "bin/python").string())));
}

} // namespace

void layOutTiImage(const TestBoard& board, const BoardSpec& spec)
{
    for (const char* folder : {"/opt/model_zoo", "/tmp", "/usr/lib", "/var/run"})
        makeFolder(board.file(folder));
    layOutChip(board, spec.soc == Soc::Am62a);
    layOutLibraries(board, spec);
    layOutPython(board);
    for (const std::string name : {"edgeai-demo", "k3conf", "systemctl"})
        install(board, "/usr/bin/" + name, readFile(tiSources / "programs" / (name + ".sh")));

    board.write("/proc/sys/kernel/osrelease", "6.12.17-ti\n");
    board.write("/etc/os-release", "ID=arago\nPRETTY_NAME=\"Stand-in TI board\"\n");
    const std::string initScript = "/opt/edgeai-gst-apps/init_script.sh";
    install(board, initScript,
            fmt::format("#!/bin/bash\ntouch {}\nexport EDGEAI_SDK_VERSION={}\n",
                        shellQuoted(board.file(initScriptMarker).string()), sdkOf(spec.tidlAbi).version));
    writeFile(board.home() / ".profile", ". " + shellQuoted(board.file(initScript).string()) + "\n");
}

} // namespace npuscope::test
