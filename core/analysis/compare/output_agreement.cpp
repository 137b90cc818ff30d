#include "core/analysis/compare/output_agreement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace npuscope {
namespace {

using AgreementState = OutputAgreement::State;

/// The mean is of all values, so it shows a NaN that the sample missed.
bool isFiniteOutput(const OutputSummary& output)
{
    return std::isfinite(output.mean)
        && std::ranges::all_of(output.sample, [](double value) { return std::isfinite(value); });
}

double cosineOf(const std::vector<double>& left, const std::vector<double>& right)
{
    const auto dot = [](const std::vector<double>& first, const std::vector<double>& second) {
        return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
    };
    const double lengths = std::sqrt(dot(left, left)) * std::sqrt(dot(right, right));
    if (left == right)
        return 1;
    return lengths > 0 && std::isfinite(lengths) ? std::clamp(dot(left, right) / lengths, -1.0, 1.0) : 0;
}

/// Converters reorder and rename outputs, so a namesake comes first, and then the next one of the same size. Empty
/// when some output has no partner.
std::vector<const OutputSummary*> partnersOf(const std::vector<OutputSummary>& outputs,
                                             const std::vector<OutputSummary>& others)
{
    std::vector<const OutputSummary*> partners(outputs.size());
    std::vector<bool> isTaken(others.size());
    for (const bool byName : {true, false}) {
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            const auto& output = outputs[index];
            for (std::size_t other = 0; other < others.size() && !partners[index]; ++other) {
                const bool fits =
                    others[other].count == output.count && others[other].sample.size() == output.sample.size();
                if (fits && !isTaken[other] && (!byName || others[other].name == output.name)) {
                    partners[index] = &others[other];
                    isTaken[other] = true;
                }
            }
        }
    }
    if (outputs.size() != others.size() || std::ranges::count(isTaken, false) > 0)
        return {};
    return partners;
}

/// The power of the differences over that of `signal`. Any noise on silence counts as 100 dB above it.
double noiseShareOf(const std::vector<double>& signal, const std::vector<double>& noisy)
{
    constexpr double most = 1e10;
    double power = 0;
    double noise = 0;
    for (std::size_t index = 0; index < signal.size(); ++index) {
        power += signal[index] * signal[index];
        noise += (signal[index] - noisy[index]) * (signal[index] - noisy[index]);
    }
    if (noise == 0)
        return 0;
    return noise < most * power ? noise / power : most;
}

double decibelsOfNoiseShare(double share)
{
    return share > 0 ? -10 * std::log10(share) : HUGE_VAL;
}

struct InputAgreement {
    AgreementState state = AgreementState::Compared;
    double cosine = 1;
    double largestDifference = 0;
    double noiseShare = 0;
    bool sameTop = true;
};

InputAgreement agreementForInput(const std::vector<OutputSummary>& baseline,
                                 const std::vector<OutputSummary>& candidate)
{
    const auto partners = partnersOf(baseline, candidate);
    if (partners.empty())
        return {AgreementState::SizesDiffer};
    InputAgreement agreement;
    for (std::size_t index = 0; index < partners.size(); ++index) {
        const auto& before = baseline[index];
        const auto& after = *partners[index];
        if (!isFiniteOutput(before) || !isFiniteOutput(after))
            return {AgreementState::NotFinite};
        agreement.cosine = std::min(agreement.cosine, cosineOf(before.sample, after.sample));
        agreement.noiseShare = std::max(agreement.noiseShare, noiseShareOf(before.sample, after.sample));
        for (std::size_t i = 0; i < before.sample.size(); ++i)
            agreement.largestDifference =
                std::max(agreement.largestDifference, std::abs(before.sample[i] - after.sample[i]));
        if (before.top.empty() || after.top.empty() || before.top[0] != after.top[0])
            agreement.sameTop = false;
    }
    return agreement;
}

/// One for each input that was run, in order.
std::vector<const std::vector<OutputSummary>*> outputsByInput(const RecordedOutputs& recorded)
{
    std::vector<const std::vector<OutputSummary>*> all;
    all.reserve(recorded.outputsForFolder.size());
    for (const auto& outputs : recorded.outputsForFolder)
        all.push_back(outputs.get());
    if (all.empty() && !recorded.outputs.empty())
        all.push_back(&recorded.outputs);
    return all;
}

std::string briefDecibels(double decibels)
{
    return std::isfinite(decibels) ? fmt::format("{:.1f}", decibels) : "∞";
}

} // namespace

OutputAgreement agreementOf(const RecordedOutputs& baseline, const RecordedOutputs& candidate)
{
    if (baseline.inputHash.empty() && candidate.inputHash.empty())
        return {};
    if (baseline.inputHash != candidate.inputHash)
        return {AgreementState::InputsDiffer};
    const auto before = outputsByInput(baseline);
    const auto after = outputsByInput(candidate);
    const auto& names = baseline.namesInFolder.empty() ? baseline.inputNames : baseline.namesInFolder;
    OutputAgreement agreement{.state = AgreementState::Compared,
                              .inputs = std::min(before.size(), after.size()),
                              .inputsGiven = std::max<std::size_t>(baseline.namesInFolder.size(), 1)};
    if (agreement.inputs == 0)
        return {};
    double cosines = 0;
    double noise = 0;
    double mostNoise = 0;
    for (std::size_t index = 0; index < agreement.inputs; ++index) {
        const auto one = agreementForInput(*before[index], *after[index]);
        const auto name = index < names.size() ? names[index] : "";
        if (one.state != AgreementState::Compared)
            return {.state = one.state, .worstInput = name};
        if (index == 0 || one.cosine < agreement.cosine)
            agreement.worstInput = name;
        agreement.cosine = std::min(agreement.cosine, one.cosine);
        agreement.largestDifference = std::max(agreement.largestDifference, one.largestDifference);
        agreement.inputsWithSameTop += one.sameTop ? 1 : 0;
        cosines += one.cosine;
        noise += one.noiseShare;
        mostNoise = std::max(mostNoise, one.noiseShare);
    }
    const auto count = static_cast<double>(agreement.inputs);
    agreement.sameTop = agreement.inputsWithSameTop == agreement.inputs;
    agreement.meanCosine = cosines / count;
    agreement.worstSignalToNoise = decibelsOfNoiseShare(mostNoise);
    agreement.meanSignalToNoise = decibelsOfNoiseShare(noise / count);
    return agreement;
}

std::string briefCosines(const OutputAgreement& agreement)
{
    if (agreement.state != AgreementState::Compared)
        return briefAgreement(agreement);
    return fmt::format("{:.4f} / {:.4f}", agreement.cosine, agreement.meanCosine);
}

std::string briefSignalToNoise(const OutputAgreement& agreement)
{
    if (agreement.state != AgreementState::Compared)
        return "—";
    if (!std::isfinite(agreement.worstSignalToNoise))
        return "identical";
    return briefDecibels(agreement.worstSignalToNoise) + " / " + briefDecibels(agreement.meanSignalToNoise) + " dB";
}

std::string briefTopAgreement(const OutputAgreement& agreement)
{
    if (agreement.state != AgreementState::Compared)
        return "—";
    return fmt::format("{} of {}", agreement.inputsWithSameTop, agreement.inputs);
}

std::string briefAgreement(const OutputAgreement& agreement)
{
    switch (agreement.state) {
    case AgreementState::NoInput:
        return "—";
    case AgreementState::InputsDiffer:
        return "inputs differ";
    case AgreementState::SizesDiffer:
        return "sizes differ";
    case AgreementState::NotFinite:
        return "NaN or infinite";
    case AgreementState::Compared:
        break;
    }
    return fmt::format("cos {:.4f}{}", agreement.cosine, agreement.sameTop ? "" : ", top-1 differs");
}

std::string describeAgreement(const OutputAgreement& agreement)
{
    switch (agreement.state) {
    case AgreementState::NoInput:
        return "Outputs were not recorded. Run both on the same input of your own to check that they agree.";
    case AgreementState::InputsDiffer:
        return "The runs had different inputs, so their outputs cannot be compared.";
    case AgreementState::SizesDiffer:
        return "The outputs differ in number or size, so they cannot be compared.";
    case AgreementState::NotFinite:
        return fmt::format("An output{} holds NaN or infinite values, so the outputs cannot be compared.",
                           agreement.worstInput.empty() ? "" : " for " + agreement.worstInput);
    case AgreementState::Compared:
        break;
    }
    if (agreement.inputsGiven > 1)
        return fmt::format(
            "Outputs on {} {} inputs: cosine similarity {:.4f} at worst ({}) and {:.4f} on average; SNR {} dB "
            "at worst and {} dB on average; the same top-1 for {} ({:.1f} %).",
            agreement.inputs == agreement.inputsGiven ? "all" : fmt::format("only {} of", agreement.inputs),
            agreement.inputsGiven, agreement.cosine, agreement.worstInput, agreement.meanCosine,
            briefDecibels(agreement.worstSignalToNoise), briefDecibels(agreement.meanSignalToNoise),
            agreement.inputsWithSameTop, agreement.sameTopPercent());
    return fmt::format("Outputs on the same input: cosine similarity {:.4f}, largest difference {:.3g}, {} top-1.",
                       agreement.cosine, agreement.largestDifference, agreement.sameTop ? "same" : "different");
}

} // namespace npuscope
