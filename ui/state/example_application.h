#pragma once

#include "ui/state/library.h"

namespace npuscope {

/// Puts the example application and its models into the workspace, and returns its launch profile. A file or a profile
/// that is there already stays as it is. Throws Failure.
Launch addExampleApplication(Library& library);

} // namespace npuscope
