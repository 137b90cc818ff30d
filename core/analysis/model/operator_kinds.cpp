#include "core/analysis/model/operator_kinds.h"

#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {

OperatorKind kindOfOperator(const std::string& type)
{
    const auto name = lowered(type);
    const auto hasAny = [&](std::initializer_list<const char*> parts) {
        return std::ranges::any_of(parts, [&](const char* part) { return contains(name, part); });
    };
    if (hasAny({"graph", "delegate", "provider"}))
        return OperatorKind::Other;
    if (hasAny({"depthwise"}))
        return OperatorKind::Depthwise;
    if (hasAny({"conv", "fully", "gemm", "matmul", "innerproduct"}) && !hasAny({"convert"}))
        return OperatorKind::Convolution;
    if (hasAny({"pool", "mean", "reduce"}))
        return OperatorKind::Pooling;
    if (hasAny({"shape", "pad", "concat", "transpose", "slice", "split", "resize", "pack", "squeeze", "gather",
                "convert", "reorder", "memcpy", "quantize", "cast", "flatten"}))
        return OperatorKind::Movement;
    if (hasAny({"elu", "logistic", "tanh", "sigmoid", "swish", "mish", "clip"}))
        return OperatorKind::Activation;
    if (hasAny({"add", "sub", "mul", "min", "max", "abs", "clz", "shift", "shl", "shr", "eltwise", "batchnorm"})
        && !hasAny({"softmax", "arg"}))
        return OperatorKind::Elementwise;
    return OperatorKind::Other;
}

} // namespace npuscope
