#pragma once

class QPushButton;
class QWidget;

namespace npuscope {

class Bench;
class Library;

/// Writes the example application into the workspace and traces it on the current board. On this computer it first
/// offers to fetch the Python packages that the example needs.
void traceExample(QWidget* parent, Library& library, Bench& bench);

/// A button with that action's name and description.
QPushButton* exampleButton();

} // namespace npuscope
