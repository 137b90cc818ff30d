#pragma once

#include "core/events/event.h"

#include <memory>

namespace npuscope {

/// What the user says was tried in a run.
struct Experiment {
    /// What was changed, such as "16-bit head".
    std::string whatChanged;
    std::optional<double> accuracy;
    /// Such as "top-1 %".
    std::string accuracyName;
};

/// A later one replaces an earlier one whole.
Event toEvent(const Experiment& experiment);
Experiment experimentFromEvent(const Event& event);

/// One output of a model, in real numbers.
struct OutputSummary {
    std::string name;
    std::size_t count = 0;
    double lowest = 0;
    double highest = 0;
    double mean = 0;
    /// The positions of the five largest values, largest first.
    std::vector<int> top;
    /// Evenly spaced values, at the same positions for any two outputs of one count.
    std::vector<double> sample;
};

/// A model's outputs for the user's own input. Empty when the run had made-up input.
struct RecordedOutputs {
    std::vector<std::string> inputNames;
    /// Of the files as given, so it is the same for variants whose inputs differ in type or size.
    std::string inputHash;
    /// For a folder of inputs, those for its first.
    std::vector<OutputSummary> outputs;
    /// The inputs in a folder, and the outputs for as many of them as were run. Results share those, which are large.
    std::vector<std::string> namesInFolder;
    std::vector<std::shared_ptr<const std::vector<OutputSummary>>> outputsForFolder;
};

/// `values` is not empty.
OutputSummary summariseOutput(std::string name, const std::vector<double>& values);
Json toJson(const OutputSummary& output);

/// Adds an `inputs`, an `outputs` or a `folder_outputs` event.
void foldRecordedOutputs(RecordedOutputs& recordedOutputs, const Event& event);

} // namespace npuscope
