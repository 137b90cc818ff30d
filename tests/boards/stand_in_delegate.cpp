// Stands in for NXP's libethosu_delegate.so and the NPU behind it. The real TFLite loads it and hands it the
// `ethos-u` operators; it takes as long as their cycles would and prints what the real delegate prints. It computes
// no network, and fills its outputs with a digest of its first input. Tests steer it through the environment:
//   STAND_IN_FAULT          crash, crash-later, hang, timeout, stuck, zeros, stale or fails-later
//   STAND_IN_OUTPUTS        "constant" ignores the input; "by-stream" makes outputs depend on the command stream too
//   STAND_IN_GOOD_RUNS      inferences of each interpreter that go well before it fails later (12)
//   STAND_IN_FAULT_WORDS    limits the fault to the model whose command stream has this many words
//   STAND_IN_IN_FLIGHT      operations in flight (2)
//   STAND_IN_READS_WORD     QREAD is past the word of an operation that waits to be issued
//   STAND_IN_FETCH_BUFFER   runs the streams on the second NPU, whose fetch buffer has this many bytes
//   STAND_IN_ACCUMULATES    traces pile up, as with the newer kernel interface
//   STAND_IN_EXTRA_RECORDS  room in the trace buffer that is taken to be used up already
//   STAND_IN_TAKES          a builtin operator code to take over as well, as another vendor's delegate would

#include "tests/boards/npu_model.h"
#include "tests/boards/second_npu.h"
#include "tests/boards/tflite_delegate_abi.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <thread>
#include <utility>

#include <unistd.h>

namespace {

using namespace npuscope;
namespace tflite = standin::abi;
using tflite::Context;
using tflite::Node;

constexpr int customCode = 32;
constexpr int padCode = 34;
constexpr int delegateCode = 51;
constexpr std::int64_t allowDynamicTensors = 1;

std::string setting(const char* name, const char* fallback = "")
{
    const char* value = std::getenv(name);
    return value ? value : fallback;
}

struct Delegate {
    /// In the order in which the real delegate logs them.
    std::vector<std::pair<std::string, std::string>> options{{"device_name", "/dev/ethosu0"},
                                                             {"cache_file_path", ""},
                                                             {"timeout", "60000000000"},
                                                             {"enable_cycle_counter", "0"},
                                                             {"enable_profiling", "0"},
                                                             {"profiling_buffer_size", "2048"},
                                                             {"pmu_event0", "0"},
                                                             {"pmu_event1", "0"},
                                                             {"pmu_event2", "0"},
                                                             {"pmu_event3", "0"}};
    int partitions = 0;
    std::vector<standin::Poll> trace;
    std::mt19937 random{std::random_device()()};

    long number(const std::string& key) const
    {
        return std::strtol(std::ranges::find(options, key, &std::pair<std::string, std::string>::first)->second.c_str(),
                           nullptr, 10);
    }
};

struct NpuOperator {
    CommandStream stream;
    std::uint64_t weightBytes = 0;
    /// Empty for an operator that the delegate compiled.
    std::vector<standin::Command> commands;
    std::uint64_t lastCycles = 0;
    int runs = 0;
    /// Its first feature map, or -1, and its outputs.
    int input = -1;
    std::vector<int> outputs;
};

struct Kernel {
    Delegate* delegate;
    std::vector<NpuOperator> operators;
    std::vector<int> scratchTensors;
};

bool isEthosOperator(const tflite::Registration* op)
{
    return op->builtinCode == customCode && std::string_view(op->customName) == "ethos-u";
}

/// Of the builtin operators that the real delegate takes from any model, the stand-in knows an 8-bit PAD with constant
/// paddings. That is one which some releases of Vela leave to the CPU.
bool isFitToCompile(const Context* context, const Node* node, const tflite::Registration* op)
{
    constexpr int uint8Type = 3;
    constexpr int int8Type = 9;
    constexpr int mappedReadOnly = 1;
    const auto inputs = node->inputs->integers();
    if (op->builtinCode != padCode || inputs.size() != 2)
        return false;
    const int type = context->tensors[inputs[0]].type;
    return (type == int8Type || type == uint8Type) && context->tensors[inputs[1]].allocationType == mappedReadOnly;
}

/// The real delegate hands all of a node's builtin operators to Vela, which makes one NPU operator of them.
NpuOperator compiledOnTheBoard(const std::vector<std::size_t>& outputBytes)
{
    constexpr std::uint32_t wordsEach = 40;
    CommandStream stream;
    for (const auto bytes : outputBytes) {
        stream.words += wordsEach;
        stream.operations.push_back({.kind = OperationKind::Pooling,
                                     .offset = 4 * (stream.words - 1),
                                     .height = 1,
                                     .width = 1,
                                     .depth = static_cast<int>(bytes)});
    }
    stream.waits.push_back({4 * stream.words++, 0});
    return {std::move(stream)};
}

double clockHz()
{
    double hertz = 1e9;
    std::ifstream(setting("NPUSCOPE_SYSROOT") + "/sys/kernel/debug/clk/ml_root/clk_rate") >> hertz;
    return hertz;
}

void printCounts(const Delegate& delegate, const NpuOperator& op, std::uint64_t cycles)
{
    std::vector<std::uint64_t> counts;
    for (int slot = 0; slot < 4; ++slot) {
        if (const auto event = static_cast<int>(delegate.number("pmu_event" + std::to_string(slot))); event != 0)
            counts.push_back(cycles == 0 ? 0 : standin::countOf(event, op.stream, op.weightBytes, cycles));
    }
    if (!counts.empty()) {
        counts.resize(4);
        std::cout << "Ethos_u PMUs : [ " << counts[0] << ' ' << counts[1] << ' ' << counts[2] << ' ' << counts[3]
                  << " ]" << std::endl;
    }
    if (delegate.number("enable_cycle_counter") != 0 || delegate.number("enable_profiling") != 0)
        std::cout << "Ethos-u cycle counter: " << cycles << std::endl;
}

void printTrace(Delegate& delegate, const std::vector<standin::Poll>& polls)
{
    auto& trace = delegate.trace;
    if (setting("STAND_IN_ACCUMULATES").empty())
        trace.clear();
    if (!polls.empty())
        trace.emplace_back();
    trace.insert(trace.end(), polls.begin(), polls.end());
    if (std::ssize(trace) + std::stol(setting("STAND_IN_EXTRA_RECORDS", "0"))
        >= delegate.number("profiling_buffer_size")) {
        std::cout << "Ethos_u profiling_buffer_size is too small, please set a larger number" << std::endl;
        return;
    }
    std::cout << "Ethos_u qread profiling data." << std::endl;
    for (std::size_t index = 0; index < trace.size(); ++index) {
        std::cout << "index:" << index << ",qread:0x" << std::hex << trace[index].qread << ",status:0x"
                  << (trace[index].cycles == 0 ? 0 : 1) << std::dec << ",cycle count:" << trace[index].cycles
                  << std::endl;
    }
}

standin::Execution runOnNpu(const NpuOperator& op, std::mt19937& random)
{
    const auto inFlight = std::stoul(setting("STAND_IN_IN_FLIGHT", "2"));
    if (const auto buffer = setting("STAND_IN_FETCH_BUFFER"); !buffer.empty() && !op.commands.empty())
        return standin::runCommands(op.commands, {inFlight, static_cast<std::uint32_t>(std::stoul(buffer))}, random);
    return standin::execute(op.stream, {static_cast<int>(inFlight), !setting("STAND_IN_READS_WORD").empty()}, random);
}

void fillOutputs(Context* context, const NpuOperator& op)
{
    // A few samples keep this far below the time that the operator is meant to take.
    constexpr std::size_t samples = 32;
    const auto mode = setting("STAND_IN_OUTPUTS");
    std::uint32_t digest = mode == "by-stream" ? op.stream.words : 0;
    if (op.input >= 0 && mode != "constant") {
        const auto& input = context->tensors[op.input];
        for (std::size_t sample = 0; input.data && input.bytes > 0 && sample < samples; ++sample)
            digest = 31 * digest + static_cast<const std::uint8_t*>(input.data)[sample * input.bytes / samples];
    }
    for (const int index : op.outputs) {
        if (const auto& output = context->tensors[index]; output.data)
            std::memset(output.data, static_cast<int>(digest % 251), output.bytes);
    }
}

bool runOperator(Context* context, Delegate& delegate, NpuOperator& op)
{
    static const double hertz = clockHz();
    const auto start = std::chrono::steady_clock::now();
    const auto only = setting("STAND_IN_FAULT_WORDS");
    const auto fault = only.empty() || only == std::to_string(op.stream.words) ? setting("STAND_IN_FAULT") : "";
    ++op.runs;
    if (fault == "crash" || (fault == "crash-later" && op.runs > 12))
        static_cast<void>(std::raise(SIGSEGV));
    if (fault == "hang")
        pause();
    if (fault == "stuck")
        std::this_thread::sleep_for(std::chrono::nanoseconds(delegate.number("timeout")));
    if (fault == "timeout" || fault == "stuck") {
        context->reportError(context, "Ethos_u inference failed\n");
        return false;
    }
    // The delegate never asks how an inference ended, so one that the NPU refuses is a quick success.
    if (fault == "fails-later" && op.runs > std::stoi(setting("STAND_IN_GOOD_RUNS", "12"))) {
        printCounts(delegate, op, op.lastCycles);
        return true;
    }

    fillOutputs(context, op);
    const auto execution = runOnNpu(op, delegate.random);
    if (fault != "stale" || op.runs == 1)
        op.lastCycles = fault == "zeros" ? 0 : execution.cycles;
    std::this_thread::sleep_until(
        start + std::chrono::duration<double>(static_cast<double>(execution.cycles) / hertz + 100e-6));
    printCounts(delegate, op, op.lastCycles);
    if (delegate.number("enable_profiling") != 0)
        printTrace(delegate, execution.polls);
    return true;
}

void* initKernel(Context* context, const char* buffer, std::size_t)
{
    const auto* params = reinterpret_cast<const tflite::DelegateParams*>(buffer);
    auto kernel = std::make_unique<Kernel>(Kernel{static_cast<Delegate*>(params->delegate->data)});
    ++kernel->delegate->partitions;
    std::vector<std::size_t> builtinOutputs;
    for (const int index : params->nodes->integers()) {
        Node* node = nullptr;
        tflite::Registration* op = nullptr;
        context->getNodeAndRegistration(context, index, &node, &op);
        if (!isEthosOperator(op)) {
            builtinOutputs.push_back(context->tensors[node->outputs->integers()[0]].bytes);
            continue;
        }
        const auto inputs = node->inputs->integers();
        const auto& commands = context->tensors[inputs[0]];
        const std::string_view payload(static_cast<const char*>(commands.data), commands.bytes);
        kernel->operators.push_back(
            {decodeCommandStream(payload), context->tensors[inputs[1]].bytes, standin::walkCommands(payload)});
        // The commands, the weights and two scratch tensors come before the feature maps.
        const auto outputs = node->outputs->integers();
        kernel->operators.back().input = inputs.size() > 4 ? inputs[4] : -1;
        kernel->operators.back().outputs.assign(outputs.begin(), outputs.end());
        kernel->scratchTensors.insert(kernel->scratchTensors.end(), {inputs[2], inputs[3]});
    }
    if (builtinOutputs.empty() || !setting("STAND_IN_TAKES").empty())
        return kernel.release();
    if (!kernel->operators.empty()) {
        context->reportError(context, "Unsupported vela compiled model.\n");
        return nullptr;
    }
    kernel->operators.push_back(compiledOnTheBoard(builtinOutputs));
    return kernel.release();
}

/// TFLite refuses to invoke a node whose inputs lack memory, so the real delegate too points these at some of its own.
int prepareKernel(Context* context, Node* node)
{
    auto* kernel = static_cast<Kernel*>(node->userData);
    if (!kernel) {
        context->reportError(context, "Delegate kernel was not initialized");
        return tflite::delegateError;
    }
    for (const int tensor : kernel->scratchTensors)
        context->tensors[tensor].data = kernel;
    return tflite::ok;
}

int invokeKernel(Context* context, Node* node)
{
    auto& kernel = *static_cast<Kernel*>(node->userData);
    for (auto& op : kernel.operators) {
        if (!runOperator(context, *kernel.delegate, op))
            return tflite::delegateError;
    }
    return tflite::ok;
}

int takeOverNodes(Context* context, tflite::Delegate* handle)
{
    if (setting("STAND_IN_TAKES").empty()
        && access((setting("NPUSCOPE_SYSROOT") + "/dev/ethosu0").c_str(), R_OK | W_OK) != 0) {
        context->reportError(context, "Failed to create ethos_u driver.\n");
        return tflite::delegateError;
    }
    tflite::IntArray* plan = nullptr;
    context->getExecutionPlan(context, &plan);
    const int nodeCount = plan->size;
    const auto named = setting("STAND_IN_TAKES");
    std::vector<int> taken{0};
    bool isCompiled = false;
    for (const int index : plan->integers()) {
        Node* node = nullptr;
        tflite::Registration* op = nullptr;
        context->getNodeAndRegistration(context, index, &node, &op);
        const bool takesBuiltin =
            named.empty() ? isFitToCompile(context, node, op) : named == std::to_string(op->builtinCode);
        isCompiled |= isEthosOperator(op);
        if (isEthosOperator(op) || takesBuiltin)
            taken.push_back(index);
    }
    // The real delegate would compile most of such a model. Taking only its PADs would be no nearer to that.
    if (!isCompiled && named.empty())
        taken.resize(1);
    taken[0] = static_cast<int>(taken.size()) - 1;

    static_cast<Delegate*>(handle->data)->partitions = 0;
    const tflite::Registration kernel{.init = initKernel,
                                      .free = [](Context*, void* own) { delete static_cast<Kernel*>(own); },
                                      .prepare = prepareKernel,
                                      .invoke = invokeKernel,
                                      .builtinCode = delegateCode,
                                      .customName = "EthosuDelegate",
                                      .version = 1};
    const int status = context->replaceNodeSubsetsWithDelegateKernels(
        context, kernel, reinterpret_cast<const tflite::IntArray*>(taken.data()), handle);
    if (setting("STAND_IN_TAKES").empty())
        std::cerr << "INFO: EthosuDelegate: " << taken[0] << " nodes delegated out of " << nodeCount << " nodes with "
                  << static_cast<Delegate*>(handle->data)->partitions << " partitions.\n";
    return status;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) void*
tflite_plugin_create_delegate(char** keys, char** values, std::size_t count, void (*)(const char*))
{
    static const std::map<std::string, std::string> booleans{{"true", "1"}, {"1", "1"}, {"false", "0"}, {"0", "0"}};
    Delegate delegate;
    for (std::size_t index = 0; index < count; ++index) {
        for (auto& [key, value] : delegate.options) {
            if (key != keys[index])
                continue;
            if (key.starts_with("enable_") && !booleans.contains(values[index]))
                return nullptr;
            value = key.starts_with("enable_") ? booleans.at(values[index]) : values[index];
        }
    }
    if (static bool hasLogged = false; !std::exchange(hasLogged, true) && setting("STAND_IN_TAKES").empty()) {
        for (const auto& [key, value] : delegate.options)
            std::cerr << "INFO: Ethosu delegate: " << key << " set to " << value << ".\n";
    }
    return new tflite::Delegate{
        .data = new Delegate(std::move(delegate)), .prepare = takeOverNodes, .flags = allowDynamicTensors};
}

extern "C" __attribute__((visibility("default"))) void tflite_plugin_destroy_delegate(tflite::Delegate* handle)
{
    delete static_cast<Delegate*>(handle->data);
    delete handle;
}
// NOLINTEND(readability-identifier-naming)
