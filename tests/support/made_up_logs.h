#pragma once

#include <fmt/format.h>

#include <string>

/// One inference's text, as each vendor's runtime prints it. The figures vary a little with its `number`.
namespace npuscope::test {

inline std::string delegateCounts(int number)
{
    const int jitter = number * 37 % 101;
    return fmt::format("Ethos_u PMUs : [ {} {} {} {} ]\nEthos-u cycle counter: {}\n", 40'000 + jitter, 62'000 + jitter,
                       900'000 + jitter, 2000 + jitter, 1'000'000 + jitter);
}

/// With up to 150 `polls`.
inline std::string delegateTrace(int number, int polls)
{
    auto text = delegateCounts(number) + "Ethos_u qread profiling data.\nindex:0,qread:0x0,status:0x0,cycle count:0\n";
    for (int poll = 1; poll <= polls; ++poll)
        text += fmt::format("index:{},qread:0x{:x},status:0x1,cycle count:{}\n", poll, 40 * poll,
                            6000 * poll + number % 997 * poll * poll * 7 % 997);
    return text;
}

inline std::string tidlTable(int number, int layers)
{
    std::string text;
    for (const auto* column :
         {"Layer", "Layer Cycles", "kernelOnlyCycles", "coreLoopCycles", "LayerSetupCycles", "dmaPipeupCycles",
          "LayerHandleCopy", "RestoreCycles", "Multic7xContextCopyCycles", "DDRBWReadInBytes", "DDRBWWriteInBytes"})
        text += fmt::format("{:>18},", column);
    int sum = 0;
    for (int layer = 1; layer <= layers; ++layer) {
        const int cycles = 20'000 + 1500 * layer + number % 997 * layer % 997;
        sum += cycles;
        text += '\n';
        for (const int cell :
             {layer, cycles, cycles / 2, cycles / 3, 1021, 937, 209, 0, 0, 4096 * layer, 512 + number % 7})
            text += fmt::format("{:>18},", cell);
    }
    return text + fmt::format("\n Sum of Layer Cycles {} \n", sum);
}

} // namespace npuscope::test
