#pragma once

#include "core/model/model_info.h"

/// A node as a run file keeps it. What has its default value is left out, since a model may have thousands.
namespace npuscope {

Json toJson(const NodeInfo& node);
NodeInfo nodeFromJson(const Json& json);

} // namespace npuscope
