#pragma once

#include "core/analysis/application/frame.h"

#include <QSplitter>

namespace npuscope {

class FlameView;
class TableView;

/// A traced frame's functions beside the source of the selected one. It keeps `flame` on the same selection.
class FunctionsPage : public QSplitter {
public:
    explicit FunctionsPage(FlameView& flame);

    void showFrame(const FrameTime& frame);

private:
    void showSource(const std::string& functionKey);
    void followFlame();
    void selectInFlame(const std::string& functionKey);

    FlameView& m_flame;
    TableView* m_functions;
    TableView* m_source;
    FrameTime m_frame;
    /// Empty until the user picks one, so that the heaviest is shown.
    std::string m_pickedKey;
};

} // namespace npuscope
