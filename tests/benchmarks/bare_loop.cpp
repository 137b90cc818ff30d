// The baseline for timing: bare_loop LIBRARY MODEL RUNS prints the median and the mean ns of an inference. The mean is
// from a second loop with no clock inside it.

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

void* library = nullptr;

template <typename Result = void*, typename... Arguments>
Result call(const char* name, Arguments... arguments)
{
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(library, name))(arguments...);
}

} // namespace

int main(int argc, char** argv)
{
    library = argc == 4 ? dlopen(argv[1], RTLD_LAZY) : nullptr;
    if (!library)
        return 2;
    auto* options = call("TfLiteInterpreterOptionsCreate");
    call<void>("TfLiteInterpreterOptionsSetNumThreads", options, 1);
    auto* interpreter = call("TfLiteInterpreterCreate", call("TfLiteModelCreateFromFile", argv[2]), options);
    if (!interpreter || call<int>("TfLiteInterpreterAllocateTensors", interpreter) != 0)
        return 1;
    const auto invoke = reinterpret_cast<int (*)(void*)>(dlsym(library, "TfLiteInterpreterInvoke"));

    using Clock = std::chrono::steady_clock;
    std::vector<double> times(std::strtoul(argv[3], nullptr, 10));
    for (int warmup = 0; warmup < 6; ++warmup)
        invoke(interpreter);
    for (auto& time : times) {
        const auto start = Clock::now();
        invoke(interpreter);
        time = std::chrono::duration<double, std::nano>(Clock::now() - start).count();
    }
    const auto start = Clock::now();
    for (std::size_t run = 0; run < times.size(); ++run)
        invoke(interpreter);
    const double mean =
        std::chrono::duration<double, std::nano>(Clock::now() - start).count() / static_cast<double>(times.size());
    std::sort(times.begin(), times.end());
    std::printf("%f %f\n", times[times.size() / 2], mean);
    return 0;
}
