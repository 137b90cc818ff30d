#pragma once

#include <string>

/// What packaging/setup.sh installed on this computer.
namespace npuscope {

std::string localTfLiteLibrary();
std::string localVela();

} // namespace npuscope
