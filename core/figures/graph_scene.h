#pragma once

#include "core/figures/figure.h"

/// A graph that has been laid out: shapes, wires and texts. The window, the images and the deck all draw this.
namespace npuscope {

struct SceneRect {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    double right() const { return x + width; }
    double bottom() const { return y + height; }
    double middle() const { return x + width / 2; }
};

/// A colour, which the theme supplies.
struct ScenePaint {
    /// Ink is black or white, whichever reads better on the meaning's colour.
    enum class Role { None, Background, Text, Muted, Warning, Colour, Ink };

    Role role = Role::None;
    Meaning meaning = Meaning::Whole;
    /// Below 1, it is thinned with the background.
    double strength = 1;
};

struct SceneShape {
    SceneRect rect;
    double radius = 0;
    ScenePaint fill;
    ScenePaint outline;
    bool isDashed = false;
};

/// The size of a scene's texts, but for the cards' titles, which are larger.
constexpr double sceneTextSize = 11;

/// One line.
struct SceneText {
    SceneRect rect;
    std::string words;
    ScenePaint paint;
    double size = sceneTextSize;
    bool isBold = false;
    bool isAtRight = false;
};

/// A card, or the part of a group's box that lies in one column.
struct SceneBox {
    SceneRect rect;
    /// Of its card or its group.
    int index = 0;
    /// From the back to the front.
    std::vector<SceneShape> shapes;
    std::vector<SceneText> texts;
};

/// It ends downwards, in an arrow.
struct SceneWire {
    /// Cards.
    int from = 0;
    int to = 0;
    std::vector<Point> points;
    SceneRect bounds;
};

constexpr ScenePaint wirePaint{ScenePaint::Role::Muted, Meaning::Whole, 0.8};
constexpr double wireWidth = 1.2;

struct GraphScene {
    double width = 0;
    double height = 0;
    /// Groups lie at the back, then wires, then cards and labels.
    std::vector<SceneBox> groups;
    std::vector<SceneWire> wires;
    /// In the order of the folded graph's cards.
    std::vector<SceneBox> cards;
    std::vector<SceneText> labels;
};

/// A scene that fits a given room once it is enlarged by `scale` and moved by `offset`.
struct FittedScene {
    GraphScene scene;
    double scale = 1;
    Point offset;
};

} // namespace npuscope
