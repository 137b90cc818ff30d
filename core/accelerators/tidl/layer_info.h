#pragma once

#include "core/events/event.h"
#include "core/store/files.h"

namespace npuscope {

/// The events that name a TIDL log's layers, from a `layer_info.txt` with the netLog beside it, from that netLog, or
/// from all those in a folder. Throws BadInput.
std::vector<Event> tidlLayerInfoFrom(const Path& path);

} // namespace npuscope
