#pragma once

#include "core/readers/repeated_tool.h"

/// The output of NXP's delegate and Arm's tools. Damaged text throws BadInput.
namespace npuscope {

/// `errors` is the delegate's standard error, where the two streams were saved apart.
void importDelegateLog(const std::string& name, const NextPiece& next, const std::string& errors, RunImport& into);
/// For a text that is at hand whole.
RunEvents importDelegateLog(const std::string& name, const std::string& text, const std::string& errors);

/// Arm's inference_runner, or NXP's interpreter_runner.
bool looksLikeRunnerLog(std::string_view text);
std::vector<LoggedRun> splitRunnerLog(std::string_view text);
void foldRunnerLog(Run& run, std::string_view text, std::size_t firstLine);

/// Arm's evaluation kit, MLIA's runner, or ExecuTorch's.
bool looksLikeCorstoneLog(std::string_view text);
void foldCorstoneLog(Run& run, std::string_view text);

bool looksLikeVelaConsole(std::string_view text);
void foldVelaConsole(Run& run, std::string_view text);
bool looksLikeVelaRows(std::string_view text);
void foldVelaRows(Run& run, std::string_view text);

} // namespace npuscope
