#pragma once

#include "remote/jobs/measured_model.h"

namespace npuscope {

/// The shape of `tensor` with its open dimensions sized by an array or an image. Throws BadInput.
std::vector<int> shapeForInputFile(const Path& file, const TensorInfo& tensor, ModelFormat format);

/// The bytes for `tensor` from an image, a NumPy file or a raw one. Throws BadInput.
std::string readInputFile(const Path& file, const TensorInfo& tensor);

/// Converts the settings' input files for `model`, puts them on the board, and records which they are.
/// Throws BadInput.
void prepareInputs(MeasuredModel& measured, const ModelInfo& model, AgentClient& agent, const JobContext& context);

/// What a run keeps of the agent's `outputs` event: a summary of each, in real numbers.
Event summariseOutputs(const Event& outputs, const std::vector<TensorInfo>& tensors);

} // namespace npuscope
