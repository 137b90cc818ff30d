#pragma once

#include "tests/boards/tflite_opaque_api.h"

#include <cstdlib>
#include <string>
#include <vector>

/// What the stand-ins for the VX and Neutron delegates share.
namespace npuscope::standin {

constexpr int customOperator = 32;
constexpr int delegateOperator = 51;
constexpr int delegateError = 2;
constexpr std::int64_t allowsDynamicTensors = 1;

inline std::string variable(const char* name)
{
    const char* value = std::getenv(name);
    return value ? value : "";
}

struct PlannedNode {
    int index = 0;
    Node* node = nullptr;
    int code = 0;
    std::string customName;
};

inline PlannedNode nodeAt(Context* context, int index)
{
    Node* node = nullptr;
    Operator* op = nullptr;
    TfLiteOpaqueContextGetNodeAndRegistration(context, index, &node, &op);
    const int code = TfLiteOperatorGetBuiltInCode(op);
    return {index, node, code, code == customOperator ? TfLiteOperatorGetCustomName(op) : ""};
}

inline std::vector<PlannedNode> plannedNodes(Context* context)
{
    IntArray* plan = nullptr;
    TfLiteOpaqueContextGetExecutionPlan(context, &plan);
    std::vector<PlannedNode> nodes;
    for (const int index : integersOf(plan))
        nodes.push_back(nodeAt(context, index));
    return nodes;
}

/// Gives TFLite a `Kernel` for each partition of the `taken` nodes.
template <typename Kernel>
int replaceNodes(Context* context, void* delegate, const char* name, std::vector<int> taken)
{
    auto* kernel = TfLiteOperatorCreate(delegateOperator, name, 1, nullptr);
    TfLiteOperatorSetInit(kernel, [](Context* own, const char* buffer, std::size_t) -> void* {
        return new Kernel(own, *reinterpret_cast<const DelegateParams*>(buffer));
    });
    TfLiteOperatorSetFree(kernel, [](Context*, void* own) { delete static_cast<Kernel*>(own); });
    TfLiteOperatorSetPrepare(kernel, [](Context*, Node* node) {
        return static_cast<Kernel*>(TfLiteOpaqueNodeGetUserData(node))->prepare();
    });
    TfLiteOperatorSetInvoke(
        kernel, [](Context*, Node* node) { return static_cast<Kernel*>(TfLiteOpaqueNodeGetUserData(node))->invoke(); });
    taken.insert(taken.begin(), static_cast<int>(taken.size()));
    return TfLiteOpaqueContextReplaceNodeSubsetsWithDelegateKernels(
        context, kernel, reinterpret_cast<const IntArray*>(taken.data()), delegate);
}

} // namespace npuscope::standin
