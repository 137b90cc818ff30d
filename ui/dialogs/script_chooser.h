#pragma once

#include "ui/state/bench.h"

class QLineEdit;

namespace npuscope {

class FormDialog;
class SegmentedControl;

/// The Trace dialog's fields that say what runs, and where.
struct ScriptFields {
    SegmentedControl* kind;
    QLineEdit* command;
    QLineEdit* interpreter;
    QLineEdit* folder;
};

/// Adds, above the command, the buttons that fill those fields in from the board or from this computer, and the path to
/// upload. Returns what reads that path.
std::function<std::string()> addScriptChooser(FormDialog& dialog, Bench& bench, const ScriptFields& fields,
                                              const Launch& shown);

} // namespace npuscope
