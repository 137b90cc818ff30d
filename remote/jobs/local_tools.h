#pragma once

#include "core/store/files.h"

/// What packaging/fetch-tools.sh puts on this computer.
namespace npuscope {

/// The checkout's .deps for a program in its build folder; otherwise a folder among the user's data.
Path localToolsFolder();
Path fetchScript();

std::string localTfLiteLibrary();
std::string localVela();
std::string localPython();
/// `machine` is as `uname -m` says it; empty for this computer's.
std::string localOnnxLibrary(const std::string& machine = {});

bool hasLocalTools();
/// Whether localPython() has OpenCV and LiteRT, which only the example application needs.
bool hasLocalPython();
/// Throws Failure if `path` is absent and fetching would bring it.
void requireLocalTool(const std::string& path);

} // namespace npuscope
