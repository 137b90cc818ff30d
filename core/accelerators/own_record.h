#pragma once

#include "core/accelerators/accelerator.h"
#include "core/run/run.h"

/// How a family's code reaches its own state in a run. `Record` has that state as its member `state`.
namespace npuscope {

/// An empty state for a run that has no such record.
template <typename Record>
const auto& ownState(const Run& run)
{
    static const decltype(Record::state) none{};
    const auto* record = dynamic_cast<const Record*>(run.accelerator.get());
    return record ? record->state : none;
}

/// Makes the record if the run has none. Throws BadInput if it has another family's.
template <typename Record>
auto& claimState(Run& run)
{
    if (!run.accelerator)
        run.accelerator.reset(new Record);
    auto* record = dynamic_cast<Record*>(run.accelerator.get());
    if (!record)
        throw BadInput("bad-event", "The run holds the output of two kinds of accelerator.", "");
    return record->state;
}

} // namespace npuscope
