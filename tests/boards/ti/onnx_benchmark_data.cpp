// The export that older TI builds of ONNX Runtime lack.

#include "tests/boards/ti/onnx_runtime.h"

using namespace npuscope::standin;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void* OrtSessionGetTIBenchmarkData_Tidl(const void* session, BenchmarkData* data)
{
    *data = latestRunOf(session);
    return nullptr;
}
