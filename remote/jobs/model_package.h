#pragma once

#include "core/accelerators/tidl/model_folder.h"
#include "core/model/model_info.h"
#include "core/store/model_source.h"
#include "remote/jobs/agent_client.h"

namespace npuscope {

/// A model's file or folder, on this computer or on the board. Every method may throw Failure.
class ModelPackage {
public:
    /// `needsTensors` has even an ONNX file on the board read.
    ModelPackage(const ModelSource& source, AgentClient& agent, const JobContext& context, bool needsTensors = false);

    /// A lone file counts as a folder with nothing else in it.
    const ModelFolder& layout() const { return m_layout; }
    const ModelInfo& model() const { return m_model; }
    /// Empty for an ONNX file on the board, which the runtime describes instead.
    const std::string& bytes() const { return m_bytes; }

    /// What a run records of the artifacts.
    std::vector<Event> describeArtifacts() const;

    struct Place {
        std::string model;
        std::string artifacts;
    };

    /// Sees that the model is on the board, with its artifacts if they are wanted, and says where.
    Place place(bool withArtifacts) const;

private:
    void findOnBoard();
    std::string read(const std::string& file) const;

    const ModelSource& m_source;
    AgentClient& m_agent;
    const JobContext& m_context;
    Path m_folder;
    ModelFolder m_layout;
    ModelInfo m_model;
    std::string m_bytes;
};

} // namespace npuscope
