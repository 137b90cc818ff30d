#pragma once

#include "ui/state/bench.h"

class QWidget;

namespace npuscope {

/// A button that gets a page some data.
struct NextStep {
    std::string label;
    /// One sentence on what it does.
    std::string hint;
    std::function<void()> take;
};

using NextSteps = std::vector<NextStep>;

/// What a page needs of a model. An estimate gives the first two.
enum class Wanted { AnyTime, NpuFigures, NpuMeasurement };

/// Makes the steps that can be taken now, with the selected model and the current target.
class StepMaker {
public:
    /// Dialogs open over `parent`.
    StepMaker(QWidget* parent, Library& library, Bench& bench);

    /// Connect a board, try the samples, open results.
    NextSteps waysIn() const;
    /// Ways to have a model's file here.
    NextSteps toAddModels() const;
    /// Ways to get that for the selected model. Without its file they are ways to add one.
    NextSteps toMeasure(Wanted wanted) const;
    /// Empty if no model's result has layers and none has a file.
    NextSteps toSelectModel() const;
    NextStep toTrace() const;
    NextStep toTraceExample() const;
    NextStep toWatch() const;
    NextStep toOpenFiles(const char* label) const;

private:
    NextStep toAddBoard() const;
    NextStep toTrySamples() const;

    QWidget* m_parent;
    Library& m_library;
    Bench& m_bench;
};

} // namespace npuscope
