// Stands in for libneutron_delegate.so and the NPU behind it, after neutron_delegate.cc of
// nxp-imx/tflite-neutron-delegate. It takes only the converter's operators, computes nothing, and reads no options.
//   STAND_IN_CONVERTS  it converts a plain model while loading it, as lf-6.6.52 does

#include "tests/boards/nxp/stand_in.h"

#include <algorithm>
#include <iostream>
#include <thread>

#include <unistd.h>

namespace {

using namespace npuscope::standin;

bool isNeutronGraph(const PlannedNode& node)
{
    return node.customName == "NeutronGraph";
}

class NeutronKernel {
public:
    NeutronKernel(Context* context, const DelegateParams& params)
    {
        ++*static_cast<int*>(params.data);
        for (const int index : integersOf(params.nodes)) {
            if (const auto node = nodeAt(context, index); isNeutronGraph(node)) {
                m_scratch.push_back(TfLiteOpaqueNodeGetInput(context, node.node, 2));
                m_scratch.push_back(TfLiteOpaqueNodeGetInput(context, node.node, 3));
            }
        }
    }

    /// The tests' converted model is made from Vela's, whose scratch tensors are inputs without memory.
    int prepare()
    {
        for (auto* tensor : m_scratch) {
            const auto bytes = TfLiteOpaqueTensorByteSize(tensor);
            TfLiteOpaqueTensorSetAllocationTypeToDynamic(tensor);
            TfLiteTensorRealloc(std::max<std::size_t>(bytes, 1), tensor);
        }
        return 0;
    }

    static int invoke()
    {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        return 0;
    }

private:
    std::vector<Tensor*> m_scratch;
};

int takeNeutronNodes(Context* context, void* delegate, void* partitions)
{
    if (access((variable("NPUSCOPE_SYSROOT") + "/dev/neutron0").c_str(), R_OK | W_OK) != 0)
        return delegateError;
    const auto nodes = plannedNodes(context);
    const bool converts = !variable("STAND_IN_CONVERTS").empty() && std::ranges::none_of(nodes, isNeutronGraph);
    std::vector<int> taken;
    for (const auto& node : nodes) {
        if (converts ? node.code != customOperator : isNeutronGraph(node))
            taken.push_back(node.index);
    }
    const int status = replaceNodes<NeutronKernel>(context, delegate, "NeutronDelegate", taken);
    std::cerr << "INFO: NeutronDelegate delegate: " << taken.size() << " nodes delegated out of " << nodes.size()
              << " nodes with " << *static_cast<int*>(partitions) << " partitions.\n";
    return status;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) void* tflite_plugin_create_delegate(char**, char**, std::size_t,
                                                                                      void (*)(const char*))
{
    const DelegateBuilder builder{.data = new int(0), .prepare = takeNeutronNodes, .flags = allowsDynamicTensors};
    return TfLiteOpaqueDelegateCreate(&builder);
}

extern "C" __attribute__((visibility("default"))) void tflite_plugin_destroy_delegate(void* handle)
{
    delete static_cast<int*>(TfLiteOpaqueDelegateGetData(handle));
    TfLiteOpaqueDelegateDelete(handle);
}
// NOLINTEND(readability-identifier-naming)
