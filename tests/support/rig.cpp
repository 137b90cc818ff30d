#include "tests/support/rig.h"

#include "core/model/tflite_reader.h"

namespace npuscope::test {

Board Rig::connect() const
{
    return {config,
            {.knownHostsFile = board.home() / "known hosts",
             .prompts = {.trustHostKey = [](const HostKey&) { return true; }}},
            context};
}

MeasureRequest Rig::request(const std::vector<Path>& models) const
{
    MeasureRequest request{.settings = settings, .folder = out.path()};
    for (const auto& model : models)
        request.models.push_back({ModelSource::parse(model.string()).name(), ModelSource::parse(model.string())});
    return request;
}

Results Rig::measure(const std::vector<Path>& models) const
{
    auto connection = connect();
    return npuscope::measure(connection, request(models), context);
}

Path compiledSample()
{
    return sampleModel("compiled/face_detector_vela");
}

CommandStream streamOf(const Path& model, std::size_t partition)
{
    return decodeCommandStream(readTfLite(readFile(model), "").partitions.at(partition).payload);
}

void checkFails(const ResultPtr& result, const std::string& id)
{
    CHECK_TEXT(findingIds(*result), id);
    QCOMPARE(result->status, RunStatus::Failed);
    QVERIFY(!result->headlineTime());
    // A cause and a remedy.
    QVERIFY2(contains(result->findings[0].message, ". ") || contains(result->findings[0].message, "\" "),
             result->findings[0].message.c_str());
}

Path onnxModel()
{
    return sharedFile("data/formats/models/mnist.onnx");
}

} // namespace npuscope::test
