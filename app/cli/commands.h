#pragma once

#include "app/cli/arguments.h"

/// Each takes its own name and the words after it, and returns the exit status. They throw Failure.
namespace npuscope::cli {

int probeCommand(const QStringList& words);
int runCommand(const QStringList& words);
int watchCommand(const QStringList& words);
int traceCommand(const QStringList& words);
int estimateCommand(const QStringList& words);
int tuneCommand(const QStringList& words);
int reportCommand(const QStringList& words);
int chartCommand(const QStringList& words);
int compareCommand(const QStringList& words);
int noteCommand(const QStringList& words);
int fetchCommand(const QStringList& words);

} // namespace npuscope::cli
