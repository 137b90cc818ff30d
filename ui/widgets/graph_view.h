#pragma once

#include "core/figures/graph_figure.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/graph_picture.h"

#include <QRegularExpression>
#include <QThreadPool>
#include <QTimer>

#include <functional>

namespace npuscope {

struct GraphMatches {
    /// False for a regular expression that does not parse.
    bool isValid = true;
    std::size_t count = 0;
    /// Of the model, from 0 to 1.
    double share = 0;
};

/// A model's graph that answers to keys and mouse. The bindings are listed in docs/graph.md.
///
/// It is laid out on another thread. Every method may be called before that has ended, and takes effect once it has.
class GraphView : public FigureView {
    Q_OBJECT

public:
    explicit GraphView(const char* name = "Graph");
    ~GraphView() override;

    /// For the same run as before, the folds, the selection and the view are kept. `result` may be null.
    void setGraph(const ResultPtr& result, const GraphOptions& options = {});
    void setFigure(Figure figure) override;

    /// Case-blind, in labels, types and tensor names. A large model's matches may follow with laidOut().
    GraphMatches search(const QString& text, bool isRegularExpression);
    GraphMatches matches() const;
    /// These select as the user does, and so emit nodePicked().
    void selectNextMatch(int direction);
    void selectNextHeaviest(int direction = 1);
    /// Marks nodes of the ModelGraph and brings them into view, opening their blocks. Emits no pick.
    void showNodes(const std::vector<int>& nodes);
    const std::vector<int>& markedNodes() const { return m_marked; }

    /// Folds or opens every repeated block. A very large model stays folded.
    void setFolded(bool isFolded);
    bool hasFoldedBlocks() const { return !m_folded.empty(); }
    /// Whether setFolded() makes any difference.
    bool canFold() const;

    bool isLayingOut() const { return m_isLayingOut; }
    /// Null until there is one.
    const GraphLayout* graphLayout() const { return m_layout.get(); }
    const GraphCamera& camera() const { return m_camera; }
    /// Where the card that holds a node lies in the widget.
    QRectF rectOfNode(int node) const;

signals:
    /// Its index in the ModelGraph; -1 when the user has selected nothing, or something that is no node.
    void nodePicked(int node);
    /// Follows nodePicked(-1) when that is a folded block, with the block's nodes.
    void blockPicked(const std::vector<int>& nodes);
    /// A new layout is on show.
    void laidOut();
    /// Esc was pressed while a search is on.
    void searchDismissed();

protected:
    std::string tooltipAt(const QPointF& position) const override;

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    enum class Drag { None, Pan, Map };

    // The graph, its folds and its layout.
    /// Runs `work` on the other thread, and then what it returns on this one, unless newer work has been started.
    void startWork(std::function<std::function<void()>(const std::stop_token&)> work);
    void takeFigure(Figure figure, bool keepsView);
    void requestLayout();
    void takeLayout(std::shared_ptr<const GraphLayout> layout);
    void showHeavyPart();
    bool openBlocksOf(const std::vector<int>& items);
    /// Of the selection.
    void toggleFold();

    // Selection and search.
    void findMatches();
    void markMatchingCards();
    void pickItem(int item);
    void pickCard(int card);
    void pickNext(const std::vector<int>& items, int direction);
    std::vector<int> selectedCards() const;
    QRectF boundsOf(const std::vector<int>& cards) const;
    void revealSelection();
    void moveSelection(int across, int down);

    // Input and painting.
    int cardAt(const QPointF& position) const;
    void moveCamera(const std::function<void()>& move);
    void zoomToSelection();
    void escape();
    void showMenu(const QPoint& globalPosition);
    void updateRoom();
    QRect mapRect() const;
    void paintMarks(Canvas& canvas) const;
    void paintMap(Canvas& canvas);

    std::string m_runId;
    std::shared_ptr<const GraphChart> m_chart;
    /// In order. The layout follows them shortly.
    std::vector<GraphBlock> m_folded;
    std::shared_ptr<const GraphLayout> m_layout;
    bool m_isLayingOut = false;
    /// The figure is still being made, and the layout will follow it.
    bool m_awaitsFigure = false;

    std::vector<int> m_marked;
    /// Of the selected block, or -1.
    int m_blockItem = -1;
    bool m_shouldReveal = false;
    QRegularExpression m_pattern;
    std::vector<int> m_found;
    std::vector<bool> m_cardMatches;

    GraphCamera m_camera;
    /// Otherwise a new layout starts with the heavy part.
    bool m_keepsPlace = false;
    GraphPicture m_picture;
    /// For the graph, and below it for the map.
    QRect m_room;
    QRect m_mapStrip;
    int m_hovered = -1;
    Drag m_drag = Drag::None;
    bool m_hasMoved = false;
    QPointF m_pressed;
    QPointF m_pointer;

    QTimer m_resizeTimer;
    std::stop_source m_stop;
    QThreadPool m_worker;
};

} // namespace npuscope
