#pragma once

/// The interpreters that the tests' set-up installs.
namespace npuscope::test {

/// It has OpenCV, LiteRT and Vela.
constexpr const char* toolsPython = NPUSCOPE_DEPS "/python/bin/python";
/// The ends of the range that the code for boards supports.
constexpr const char* oldestPython = NPUSCOPE_DEPS "/python-oldest/bin/python";
constexpr const char* newestPython = NPUSCOPE_DEPS "/python-newest/bin/python";
/// The newest for which LiteRT and ONNX Runtime are built.
constexpr const char* newestPythonWithRuntimes = NPUSCOPE_DEPS "/python-runtimes/bin/python";

} // namespace npuscope::test
