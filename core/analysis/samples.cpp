#include "core/analysis/samples.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

struct SampleFile {
    std::string_view name;
    std::string_view sha256;
};

/// Workspaces keep the samples that they were given, so a change to resources/samples adds lines and removes none.
constexpr std::array sampleFiles{
    SampleFile{"face_detector.tflite", "80c1c7940434ca982b3016315382d7e45bc48543e9cc81637f60c04118bd10ad"},
    SampleFile{"face_landmarks.tflite", "fa7fd15d292c68a70dae181ed48121d8f5a54363e83973fb91e5859d60045dc3"},
    SampleFile{"iris_landmarks.tflite", "a82dfd12044e629700bee66f464bc9c812c2cc626d59030cb29b93a4782013ef"}};

bool ranSampleFile(const Result& result)
{
    return (result.model && isSampleFile(*result.model)) || (result.sourceModel && isSampleFile(*result.sourceModel));
}

} // namespace

bool hasSampleFileName(std::string_view fileName)
{
    return std::ranges::count(sampleFiles, fileName, &SampleFile::name) > 0;
}

bool isSampleFile(const ModelInfo& model)
{
    return std::ranges::count(sampleFiles, std::string_view(model.hash), &SampleFile::sha256) > 0;
}

ModelNames confirmedSamples(ModelNames candidates, const Results& results)
{
    for (const auto& result : results) {
        if (result->model && !result->model->hash.empty() && !ranSampleFile(*result))
            candidates.erase(result->name);
    }
    return candidates;
}

bool hasOwnModels(const Results& results, const ModelNames& samples)
{
    return std::ranges::any_of(results, [&](const ResultPtr& result) {
        return result->isOfModel() && !result->variant && result->status != RunStatus::Failed
            && !samples.contains(result->name) && !ranSampleFile(*result)
            && (result->model || result->status != RunStatus::Running);
    });
}

const std::string& modelNameOf(const Result& result)
{
    return result.variant ? result.variant->model : result.name;
}

Results withoutModels(Results results, const ModelNames& names)
{
    std::erase_if(results,
                  [&](const ResultPtr& result) { return result->isOfModel() && names.contains(modelNameOf(*result)); });
    return results;
}

} // namespace npuscope
