#pragma once

#include <string>

/// What packaging/setup.sh installed on this computer.
namespace npuscope {

std::string localTfLiteLibrary();
std::string localVela();
/// `machine` is as `uname -m` says it; empty for this computer's.
std::string localOnnxLibrary(const std::string& machine = {});

} // namespace npuscope
