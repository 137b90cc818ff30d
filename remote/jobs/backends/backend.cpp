#include "remote/jobs/backends/backend.h"

#include <algorithm>

namespace npuscope {
namespace {

template <typename Test>
const Backend& firstBackendOrPlain(Test test)
{
    return **std::find_if(backends().begin(), backends().end() - 1, test);
}

} // namespace

bool Execution::usesTfLiteDelegate() const
{
    return runtime["kind"].text() != "onnx" && !runtime["delegate"].text().empty();
}

std::vector<PlannedPass> Execution::planObservations(const RunSettings& settings) const
{
    // With a delegate, only the nodes pass shows whether the accelerator did the work.
    if (settings.wants(PassKind::Nodes) || !runtime["delegate"].text().empty())
        return {nodesPass(settings)};
    return {};
}

void Execution::adaptRequest(Json& /*entry*/, const PlannedPass& /*pass*/) const { }

WorkerHandling Execution::handlingOf(const PlannedPass& /*pass*/) const
{
    return {};
}

bool Execution::needsOwnProcess() const
{
    // The Python script holds one model.
    return runtime["kind"].text() == "python";
}

bool Execution::wantsPassAgain(const Run& /*run*/)
{
    return false;
}

bool Execution::isBeyondUse(const Run& run, bool lastPassFailed) const
{
    if (!lastPassFailed)
        return false;
    const auto& passes = run.passes;
    const bool hasEverRun =
        std::ranges::any_of(passes, [](const Pass& pass) { return pass.loadNanoseconds.has_value(); });
    const bool failedBeforeToo = passes.size() > 1 && passes[passes.size() - 2].done["outcome"].text() != "ok";
    return !hasEverRun || failedBeforeToo;
}

const Backend& backendOfFamily(std::string_view family)
{
    return firstBackendOrPlain([&](const Backend* backend) { return backend->family() == family; });
}

const Backend& backendFor(const ModelInfo& model, const Board& board)
{
    return firstBackendOrPlain([&](const Backend* backend) { return backend->takes(model, board); });
}

const Backend& estimatingBackend()
{
    return firstBackendOrPlain([](const Backend* backend) { return backend->compiler().has_value(); });
}

Compiler modelCompiler()
{
    return estimatingBackend().compiler().value_or(Compiler{});
}

} // namespace npuscope
