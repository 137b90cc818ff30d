// Stands in for libvx_delegate.so and the NPU behind it, after delegate_main.cc and vx_delegate_adaptor.cc of
// nxp-imx/tflite-vx-delegate-imx, lf-6.6.3. The driver is closed, so its cache is as NXP's documents describe it. It
// computes nothing, and adds a line to /run/compilations for each graph that it compiles. Tests steer it through:
//   STAND_IN_COMPILE_MS        how long a compilation takes (0)
//   STAND_IN_LEAVES            a builtin operator code that it does not support, or "all"
//   STAND_IN_FAULT             hang-writing or full-disk, each half-way through the delegate's cache file
//   STAND_IN_NO_DRIVER_CACHE   the driver ignores its cache variables

#include "tests/boards/nxp/stand_in.h"

#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <thread>

#include <unistd.h>

namespace {

using namespace npuscope::standin;

struct VxOptions {
    bool allowsCache = false;
    std::string cachePath;
};

std::string contentOf(const std::string& path)
{
    std::ostringstream content;
    content << std::ifstream(path).rdbuf();
    return content.str();
}

class VxKernel {
public:
    /// Every partition looks at the same file. One that does not find it creates it at once, empty.
    VxKernel(Context* /*context*/, const DelegateParams& params)
        : m_name(std::to_string(integersOf(params.nodes).front()) + "-" + std::to_string(params.nodes->size))
    {
        const auto& options = *static_cast<const VxOptions*>(params.data);
        if (!options.allowsCache)
            return;
        m_isCachePresent = std::ifstream(options.cachePath).is_open();
        if (m_isCachePresent)
            m_cachedGraph = contentOf(options.cachePath);
        else
            m_cacheFile.open(options.cachePath, std::ios::app | std::ios::binary);
    }

    static int prepare() { return 0; }

    int invoke()
    {
        if (!m_isCompiled && !makeGraph()) {
            std::cerr << "ERROR: Failed to verify graph\n";
            return delegateError;
        }
        m_isCompiled = true;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        return 0;
    }

private:
    bool makeGraph()
    {
        // Any whole graph is taken, whichever model it is of.
        if (m_isCachePresent)
            return m_cachedGraph.starts_with("VPMN") && m_cachedGraph.ends_with("end");
        const bool driverCaches =
            variable("VIV_VX_ENABLE_CACHE_GRAPH_BINARY") == "1" && variable("STAND_IN_NO_DRIVER_CACHE").empty();
        const auto driverFile = variable("VIV_VX_CACHE_BINARY_GRAPH_DIR") + "/" + m_name + ".nb";
        if (m_cacheFile.is_open())
            writeCacheFile(compile());
        else if (!driverCaches)
            compile();
        else if (contentOf(driverFile).empty())
            std::ofstream(driverFile) << compile();
        return true;
    }

    std::string compile()
    {
        std::ofstream(variable("NPUSCOPE_SYSROOT") + "/run/compilations", std::ios::app) << m_name << '\n';
        std::this_thread::sleep_for(std::chrono::milliseconds(std::stoi("0" + variable("STAND_IN_COMPILE_MS"))));
        return "VPMN " + m_name + " end";
    }

    /// The real delegate does not look at the stream's state either.
    void writeCacheFile(const std::string& graph)
    {
        const auto fault = variable("STAND_IN_FAULT");
        m_cacheFile << (fault.empty() ? graph : graph.substr(0, graph.size() / 2));
        m_cacheFile.close();
        if (fault == "hang-writing")
            pause();
    }

    std::string m_name;
    bool m_isCachePresent = false;
    std::string m_cachedGraph;
    std::ofstream m_cacheFile;
    bool m_isCompiled = false;
};

int takeSupportedNodes(Context* context, void* delegate, void* /*options*/)
{
    const auto left = variable("STAND_IN_LEAVES");
    std::vector<int> taken;
    for (const auto& node : plannedNodes(context)) {
        if (node.code == customOperator || left == "all" || left == std::to_string(node.code))
            std::cerr << "WARNING: Fallback unsupported op " << node.code << " to TfLite\n";
        else
            taken.push_back(node.index);
    }
    return replaceNodes<VxKernel>(context, delegate, "Vx Delegate", std::move(taken));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) void*
tflite_plugin_create_delegate(char** keys, char** values, std::size_t count, void (*)(const char*))
{
    // Keys that it does not know are ignored, and values that it cannot read are refused.
    std::map<std::string, std::string> given{{"allowed_cache_mode", "0"}, {"device_id", "0"}};
    for (std::size_t index = 0; index < count; ++index)
        given[keys[index]] = values[index];
    const auto mode = given["allowed_cache_mode"];
    const bool allowsCache = mode == "true" || mode == "1";
    if ((!allowsCache && mode != "false" && mode != "0")
        || given["device_id"].find_first_not_of("0123456789") != std::string::npos)
        return nullptr;
    std::cerr << "INFO: Vx delegate: allowed_cache_mode set to " << allowsCache << ".\n"
              << "INFO: Vx delegate: device num set to " << given["device_id"] << ".\n";
    const DelegateBuilder builder{.data = new VxOptions{allowsCache, given["cache_file_path"]},
                                  .prepare = takeSupportedNodes,
                                  .flags = allowsDynamicTensors};
    return TfLiteOpaqueDelegateCreate(&builder);
}

extern "C" __attribute__((visibility("default"))) void tflite_plugin_destroy_delegate(void* handle)
{
    delete static_cast<VxOptions*>(TfLiteOpaqueDelegateGetData(handle));
    TfLiteOpaqueDelegateDelete(handle);
}
// NOLINTEND(readability-identifier-naming)
