#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

/// The structures through which TFLite and a classic delegate, such as NXP's for the Ethos-U, call each other. Such a
/// delegate needs no symbol of the runtime's, so it also works in one that exports none, as Python's does.
namespace npuscope::standin::abi {

struct Context;
struct Delegate;

constexpr int ok = 0;
constexpr int delegateError = 2;

/// The integers follow the size directly.
struct IntArray {
    int size;

    std::span<const int> integers() const { return {&size + 1, static_cast<std::size_t>(size)}; }
};

struct Tensor {
    int type;
    void* data;
    IntArray* dimensions;
    float scale;
    std::int32_t zeroPoint;
    int allocationType;
    std::size_t bytes;
    /// Tensors lie in an array, so the size of the members that are not used matters.
    std::array<void*, 8> rest;
};

/// Only its first members.
struct Node {
    IntArray* inputs;
    IntArray* outputs;
    IntArray* intermediates;
    IntArray* temporaries;
    void* userData;
};

struct Registration {
    void* (*init)(Context*, const char* buffer, std::size_t length);
    void (*free)(Context*, void* userData);
    int (*prepare)(Context*, Node*);
    int (*invoke)(Context*, Node*);
    void* profilingString;
    std::int32_t builtinCode;
    const char* customName;
    int version;
    void* external;
    void* asyncKernel;
    std::uint64_t inPlaceFlags;
};

/// Only its first members.
struct Context {
    std::size_t tensorCount;
    int (*getExecutionPlan)(Context*, IntArray**);
    Tensor* tensors;
    void* subgraph;
    void* resizeTensor;
    void (*reportError)(Context*, const char* format, ...);
    void* addTensors;
    int (*getNodeAndRegistration)(Context*, int index, Node**, Registration**);
    int (*replaceNodeSubsetsWithDelegateKernels)(Context*, Registration, const IntArray* nodes, Delegate*);
};

struct Delegate {
    void* data;
    int (*prepare)(Context*, Delegate*);
    void* copyFromBufferHandle;
    void* copyToBufferHandle;
    void* freeBufferHandle;
    std::int64_t flags;
    void* opaqueBuilder;
};

/// What `Registration::init` gets as its buffer.
struct DelegateParams {
    Delegate* delegate;
    IntArray* nodes;
    IntArray* inputs;
    IntArray* outputs;
};

} // namespace npuscope::standin::abi
