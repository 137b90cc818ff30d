#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The part of TFLite's API for opaque delegates that the stand-in uses. The names are the library's.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

struct Context;
struct Node;
struct Tensor;
struct Operator;

/// The integers follow the size directly.
struct IntArray {
    int size;
};

struct DelegateBuilder {
    void* data;
    int (*prepare)(Context*, void* delegate, void* data);
    void* copyFromBufferHandle;
    void* copyToBufferHandle;
    void* freeBufferHandle;
    std::int64_t flags;
};

struct DelegateParams {
    void* delegate;
    void* data;
    IntArray* nodes;
    IntArray* inputs;
    IntArray* outputs;
};

void* TfLiteOpaqueDelegateCreate(const DelegateBuilder*);
void TfLiteOpaqueDelegateDelete(void* delegate);
void* TfLiteOpaqueDelegateGetData(const void* delegate);
int TfLiteOpaqueContextGetExecutionPlan(Context*, IntArray**);
int TfLiteOpaqueContextGetNodeAndRegistration(Context*, int index, Node**, Operator**);
int TfLiteOpaqueContextReplaceNodeSubsetsWithDelegateKernels(Context*, Operator*, const IntArray*, void* delegate);
void TfLiteOpaqueContextReportError(Context*, const char* format, ...);
Tensor* TfLiteOpaqueNodeGetInput(const Context*, const Node*, int index);
void* TfLiteOpaqueNodeGetUserData(const Node*);
void* TfLiteOpaqueTensorData(const Tensor*);
std::size_t TfLiteOpaqueTensorByteSize(const Tensor*);
void TfLiteOpaqueTensorSetAllocationTypeToDynamic(Tensor*);
int TfLiteTensorRealloc(std::size_t bytes, Tensor*);
Operator* TfLiteOperatorCreate(int builtinCode, const char* name, int version, void* data);
int TfLiteOperatorGetBuiltInCode(const Operator*);
const char* TfLiteOperatorGetCustomName(const Operator*);
void TfLiteOperatorSetInit(Operator*, void* (*)(Context*, const char* buffer, std::size_t length));
void TfLiteOperatorSetFree(Operator*, void (*)(Context*, void* data));
void TfLiteOperatorSetPrepare(Operator*, int (*)(Context*, Node*));
void TfLiteOperatorSetInvoke(Operator*, int (*)(Context*, Node*));
}
// NOLINTEND(readability-identifier-naming)

inline std::span<const int> integersOf(const IntArray* array)
{
    return {&array->size + 1, static_cast<std::size_t>(array->size)};
}
