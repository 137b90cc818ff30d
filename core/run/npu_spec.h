#pragma once

#include "core/run/value.h"

namespace npuscope {

struct CounterSet;

/// What the NPU's second port, AXI1, leads to. That is a property of the system.
enum class ExternalMemory { Unknown, Ddr, Flash };

/// What is known of an NPU and the system around it, from resources/chips. A figure that is not known is unavailable,
/// so that a verdict which needs it withholds itself. The default stands for an NPU of which nothing is known.
struct NpuSpec {
    /// Where the part of a model that the NPU runs is kept.
    enum class Program { MadeOnLoading, InModelFile, InArtifacts };
    /// Whose memory traffic the board can count.
    enum class Traffic { None, OwnPorts, WholeSystem };

    /// As in "ethos-u65-256" or "c7x".
    std::string id;
    /// As in "Ethos-U65".
    std::string name;

    Value macsPerCycle = Value::unavailable("the NPU's size is not known");
    Value beatBytes = Value::unavailable("the NPU is not known, and so neither is the size of a beat");
    Value sramBytesPerCycle = Value::unavailable("this system's peak bandwidth is not known");
    Value ddrBytesPerCycle = Value::unavailable("this system's peak bandwidth is not known");
    ExternalMemory externalMemory = ExternalMemory::Unknown;

    Program program = Program::MadeOnLoading;
    Traffic traffic = Traffic::None;
    /// Null where there are no events to choose.
    const CounterSet* counters = nullptr;
    /// Float inputs and outputs are converted on the CPU.
    bool takesOnlyIntegers = false;
    /// The type of the nodes that it runs, as the runtime has it.
    std::string nodeType = "NPU";

    // The vendor's own words, for sentences.
    std::string shortName = "NPU";
    std::string clockCaption = "NPU";
    std::string hostName = "CPU";
    std::string fallbackRemedy = "Replace those operators with ones that the delegate takes.";
    std::string heavyLayerRemedy = "Look at these first: a smaller input, a larger stride, or fewer channels.";
};

} // namespace npuscope
