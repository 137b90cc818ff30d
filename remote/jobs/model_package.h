#pragma once

#include "core/model/model_folder.h"
#include "core/model/model_info.h"
#include "core/store/model_source.h"
#include "remote/jobs/agent_client.h"
#include "remote/jobs/model_call.h"

namespace npuscope {

/// A model's file or folder, on this computer or on the board. Every method may throw Failure.
class ModelPackage {
public:
    /// The settings choose the signature and the shapes, and may have even an ONNX file on the board read.
    ModelPackage(const ModelSource& source, AgentClient& agent, const JobContext& context,
                 const RunSettings& settings = {});

    /// A lone file counts as a folder with nothing else in it.
    const ModelFolder& layout() const { return m_layout; }
    const ModelInfo& model() const { return m_call.model; }
    const ModelCall& call() const { return m_call; }
    /// Empty for an ONNX file on the board, which the runtime describes instead.
    const std::string& bytes() const { return m_bytes; }

    const ModelSource& source() const { return m_source; }
    /// Where the source is, here or on the board.
    const Path& folder() const { return m_folder; }
    /// One of the folder's files.
    std::string read(const std::string& file) const;

    struct Place {
        std::string model;
        std::string artifacts;
    };

    /// Sees that the model is on the board, with its artifacts if they are wanted, and says where.
    Place place(bool withArtifacts) const;

private:
    void findOnBoard();

    const ModelSource& m_source;
    AgentClient& m_agent;
    const JobContext& m_context;
    Path m_folder;
    ModelFolder m_layout;
    ModelCall m_call;
    std::string m_bytes;
};

} // namespace npuscope
