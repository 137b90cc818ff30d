#pragma once

#include "core/readers/gst_output.h"
#include "core/run/pipeline_log.h"

namespace npuscope {

/// A pad with element records, and its place in the pipeline.
struct PadNode {
    const TracedPad* pad = nullptr;
    /// The node that feeds it, which comes earlier in the list. Of an element with several inputs, only one is known.
    std::optional<std::size_t> upstream;
    /// Counted from 0, in the order of the list.
    std::size_t thread = 0;
    bool isWaiting = false;
    bool hasSiblings = false;
    /// A queue that drops buffers, as opposed to one that holds them back.
    bool isLeaky = false;
};

/// Rebuilds links and threads from the records' times, since a saved log tells nothing else. The nodes point into
/// `log`, and come upstream first, branch by branch.
std::vector<PadNode> linkPads(const PipelineLog& log, const GstOutput& output);

/// The node whose buffers make these end-to-end records.
std::optional<std::size_t> nodeFeeding(const TracedPad& sink, const std::vector<PadNode>& nodes);

} // namespace npuscope
