#pragma once

#include "core/accelerators/ethos/compilation.h"
#include "core/accelerators/ethos/delegate_text.h"
#include "core/run/run.h"

namespace npuscope {

/// What NXP's delegate printed in one pass.
struct EthosPass {
    PassKind kind = PassKind::Unknown;
    /// The events behind the four printed counts; unknown for some logs.
    std::optional<std::vector<int>> events;
    /// The timed ones. An imported log has no marks between them, so its are grouped anew once the model is known.
    NpuInferences inferences;
    /// What else an imported log has said.
    DelegateText delegate;
};

/// What a run's events say about the Ethos-U and Vela.
struct EthosState {
    /// The last ones of the run's passes, from that in which the record was made.
    std::vector<EthosPass> passes;
    Compilation compilation;
    /// What the delegate said of the model's main subgraph, which is the first that it speaks of.
    std::optional<Delegation> delegation;
    /// The board's, when the run began; empty if it is not known.
    std::string driveMode;
    /// The NPU that the run's source names, empty if it names none. Unset for NXP's delegate, which means the i.MX 93.
    std::optional<std::string> npuId;
    /// It is a simulator's, whose memories are not those of any chip.
    bool isSimulated = false;
    /// It is from an MLIA profile of the user's own, which may describe any system.
    bool hasCustomProfile = false;
    /// The given counts are named by a report's labels, with no event numbers behind them.
    bool countsAreLabelled = false;
    /// From MLIA.
    std::vector<CpuOperator> cpuOperators;
    std::vector<Finding> advice;
};

/// Empty for a run that is not about an Ethos-U.
const EthosState& ethosState(const Run& run);
/// Makes the run one that is. Throws BadInput if it is about another accelerator.
EthosState& claimEthosState(Run& run);

} // namespace npuscope
