#pragma once

#include "ui/charts/theme.h"

class QComboBox;
class QLabel;
class QPushButton;
class QWidget;

/// The look of the window.
namespace npuscope {

enum class ThemeChoice { System, Light, Dark };

/// All of a theme but its style sheet. Under one, Qt styles a widget and its children again each time that it gets a
/// parent, so the first window is built before that is applied.
void prepareTheme(ThemeChoice choice);
void applyTheme(ThemeChoice choice);
const Theme& currentTheme();

/// A label whose text is never taken for markup. `role` selects a style: "heading", "muted" or none.
QLabel* plainLabel(const QString& text = {}, const char* role = nullptr);
/// `role` is "primary", "flat", "segment", "link" or none. The label is also the button's object name.
QPushButton* styledButton(const char* label, const char* role = nullptr, const char* tooltip = "");
/// A button with an empty menu of its own.
QPushButton* menuButton(const char* label, const char* role = nullptr);
/// Tooltips guess at markup; this keeps any text plain, and wraps it.
QString plainTooltip(std::string_view text);

/// A plain widget in the colour of a card.
QWidget* surface();
/// A white (or dark) surface with rounded corners around `content`.
QWidget* card(QWidget* content);
/// A card with a row of tools above its contents.
QWidget* toolCard(QWidget* tools, const std::vector<QWidget*>& contents);

QWidget* sideBySide(const std::vector<QWidget*>& widgets);
QComboBox* comboBox(const char* name, const QStringList& items, int current = 0);

/// For messages, which it words for the window. It also breaks inside long names, which must not widen a panel.
QLabel* wrappedLabel(const std::string& text, const char* role);

} // namespace npuscope
