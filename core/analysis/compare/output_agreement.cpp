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

} // namespace

OutputAgreement agreementOf(const RecordedOutputs& baseline, const RecordedOutputs& candidate)
{
    if (baseline.inputHash.empty() && candidate.inputHash.empty())
        return {};
    if (baseline.inputHash != candidate.inputHash)
        return {AgreementState::InputsDiffer};
    if (baseline.outputs.empty() || candidate.outputs.empty())
        return {};
    const auto partners = partnersOf(baseline.outputs, candidate.outputs);
    if (partners.empty())
        return {AgreementState::SizesDiffer};

    OutputAgreement agreement{AgreementState::Compared};
    for (std::size_t index = 0; index < partners.size(); ++index) {
        const auto& before = baseline.outputs[index];
        const auto& after = *partners[index];
        if (!isFiniteOutput(before) || !isFiniteOutput(after))
            return {AgreementState::NotFinite};
        agreement.cosine = std::min(agreement.cosine, cosineOf(before.sample, after.sample));
        for (std::size_t i = 0; i < before.sample.size(); ++i)
            agreement.largestDifference =
                std::max(agreement.largestDifference, std::abs(before.sample[i] - after.sample[i]));
        if (before.top.empty() || after.top.empty() || before.top[0] != after.top[0])
            agreement.sameTop = false;
    }
    return agreement;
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
        return "An output holds NaN or infinite values, so the outputs cannot be compared.";
    case AgreementState::Compared:
        break;
    }
    return fmt::format("Outputs on the same input: cosine similarity {:.4f}, largest difference {:.3g}, {} top-1.",
                       agreement.cosine, agreement.largestDifference, agreement.sameTop ? "same" : "different");
}

} // namespace npuscope
