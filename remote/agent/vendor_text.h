#pragma once

#include "core/events/descriptor.h"
#include "core/events/event.h"

#include <array>

namespace npuscope::agent {

/// Catches what a vendor's library prints, in two memory files of fixed size.
///
/// A pipe could fill and block inside a timed call, and a file would eat a board's RAM-backed /tmp. The supervisor
/// creates the files, so it can still read a worker's last words after a crash.
class VendorText {
public:
    VendorText();

    /// Points descriptors 1 and 2 of this process at the files.
    void capture() const;
    /// One `text` event, carrying `tags`, for each stream written to since the last call.
    std::vector<Event> take(const Json::Object& tags) const;

private:
    std::array<Descriptor, 2> m_files;
};

} // namespace npuscope::agent
