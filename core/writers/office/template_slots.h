#pragma once

#include "core/writers/office/backdrop.h"
#include "core/writers/office/template_theme.h"

namespace npuscope::office {

/// A layout's placeholder, and the master's that it inherits from. Either may be missing.
struct Holder {
    pugi::xml_node own;
    pugi::xml_node inherited;
    /// As the schema spells it, such as "ctrTitle" or "obj".
    std::string type;
    /// LibreOffice 7 gives the layouts of all masters the boxes and the type of one of them, so only a master is right.
    bool followsMaster = false;

    Box box() const;
    bool isTitle() const { return type == "title" || type == "ctrTitle"; }
    bool isContent() const;
    bool isUpright() const;
};

/// Those that have a size.
std::vector<Holder> holdersOf(const LayoutSource& source);
Holder masterBodyOf(const LayoutSource& source);

/// With the colour that the template gives its text, legible or not.
Slot slotOf(const LayoutSource& source, const Holder& holder);
/// `slot` in `box`, off the logo, and with `contrast` between its text and what is behind it.
Slot settledSlot(const LayoutSource& source, const Holder& holder, const Box& box, const Backdrop& backdrop,
                 double contrast);

/// How much wider than Arial a family may be.
double wideningOf(const std::string& family);

} // namespace npuscope::office
