// libFuzzer's entry points. NPUSCOPE_FUZZ names the target, and the last argument is a folder for its corpus.

#include "core/events/failure.h"
#include "core/store/files.h"
#include "tests/fuzz/parsers.h"

#include <algorithm>
#include <iostream>

using namespace npuscope;

namespace {

const test::FuzzTarget* chosen = nullptr;

} // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv)
{
    const auto& targets = test::fuzzTargets();
    const char* name = std::getenv("NPUSCOPE_FUZZ");
    const auto found = std::ranges::find(targets, name ? name : "", &test::FuzzTarget::name);
    if (found == targets.end()) {
        for (const auto& target : targets)
            std::cout << target.name << '\n';
        std::exit(0);
    }
    chosen = &*found;
    if (const Path corpus = (*argv)[*argc - 1]; std::filesystem::is_directory(corpus)) {
        for (int number = 0; const auto& example : examplesOf(*chosen))
            writeFile(corpus / ("example-" + std::to_string(++number)), example);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    try {
        chosen->read({data, size});
    } catch (const Failure&) {
        // A refusal is a right answer.
    }
    return 0;
}
