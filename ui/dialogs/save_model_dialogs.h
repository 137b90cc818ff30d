#pragma once

#include "core/analysis/result.h"
#include "core/store/workspace.h"

class QWidget;

/// Saving the files that npuscope made for a run. A file is offered only if it is the very one that the run was of.
namespace npuscope {

/// Whether what ran is a compiled file that the user did not bring.
bool wasCompiledForRun(const Result& result);

void askToSaveCompiledModel(QWidget* parent, const Workspace& workspace, const Result& result);
void askToSaveRewrittenModel(QWidget* parent, const Workspace& workspace, const Variant& variant);

} // namespace npuscope
